"""Export and import, from the menu."""
