"""Lining two files up in space and time."""
