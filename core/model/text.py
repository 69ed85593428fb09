"""Comparing names as people mean them."""

import unicodedata


def folded(text: str) -> str:
    """Ignores letter case, and whether an accent is stored apart from its letter, as macOS does."""
    return unicodedata.normalize("NFC", text).casefold()
