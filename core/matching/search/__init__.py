"""Finding candidate pairs, by dHash and by views."""
