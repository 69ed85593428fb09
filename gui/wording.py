"""Sizes, counts and names as the window writes them."""

import os
from pathlib import Path

from PySide6.QtCore import QLocale


def size(byte_count: int) -> str:
    if byte_count == 1:
        return "1 byte"
    return QLocale.c().formattedDataSize(byte_count, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shown(path: Path | str) -> str:
    """A name as text. Bytes that are not UTF-8 appear as replacement marks, where Qt would drop them."""
    return os.fsencode(path).decode(errors="replace")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
