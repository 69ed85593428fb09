"""Reading metadata from wherever it is kept, and writing it as XMP."""
