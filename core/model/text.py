"""Comparing names as people mean them, and listing words as they write them."""

import unicodedata
from collections.abc import Sequence


def folded(text: str) -> str:
    """Ignores letter case, and whether an accent is stored apart from its letter, as macOS does."""
    return unicodedata.normalize("NFC", text).casefold()


def listed(words: Sequence[str]) -> str:
    """Such as "place, caption and rating"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
