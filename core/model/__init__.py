"""The curator's words as plain values. Nothing here does any work, so it is cheap to import."""
