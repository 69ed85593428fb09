"""Finding files, their identity, their frames and their sound."""
