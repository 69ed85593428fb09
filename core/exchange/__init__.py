"""Exporting and importing labels, and the threshold report."""
