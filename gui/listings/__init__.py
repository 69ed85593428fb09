"""Listings in the window: their import, and how Review shows a pair of them."""
