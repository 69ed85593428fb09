"""Text on its way into a table and back, so that it stays text for every reader."""

import os
import re
from pathlib import Path

# What a spreadsheet would run as a formula. Apostrophes before it count too, which makes guarding reversible.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def path_text(path: Path) -> str:
    r"""A path as valid Unicode: a byte that is not UTF-8 becomes `\xe9`, since pandas refuses it raw."""
    return os.fsencode(path).decode(errors="backslashreplace")


def unescape_path(text: str) -> str:
    return os.fsdecode(_ESCAPED_BYTE.sub(lambda byte: bytes.fromhex(byte[1].decode()), text.encode()))
