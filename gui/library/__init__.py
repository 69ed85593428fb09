"""The Library screen, and the indexing that goes on behind every screen."""
