"""Removing spare copies without ever losing a file: plan, guard, journal, move, and restore."""
