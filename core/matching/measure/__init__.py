"""Named measurements of two aligned files, and the places where they differ."""
