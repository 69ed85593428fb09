"""Comparing names as people mean them, and listing words as they write them."""

import unicodedata
from collections.abc import Mapping, Sequence


def folded(text: str) -> str:
    """Ignores letter case, and whether an accent is stored apart from its letter, as macOS does."""
    return unicodedata.normalize("NFC", text).casefold()


def listed(words: Sequence[str]) -> str:
    """Such as "place, caption and rating"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def by_extension(counts: Mapping[str, int], most: int = 8) -> str:
    """Such as "48 .pdf, 3 without an extension and 2 of other kinds", the commonest first."""
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    named = [f"{count:,} {extension or 'without an extension'}" for extension, count in ranked[:most]]
    others = sum(count for _, count in ranked[most:])
    return listed(named + [f"{others:,} of other kinds"] * bool(others))
