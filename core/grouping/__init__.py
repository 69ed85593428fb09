"""Groups of copies, their keepers and their originals."""
