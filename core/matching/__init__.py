"""Candidate search, alignment and distance."""
