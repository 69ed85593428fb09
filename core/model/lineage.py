"""Which of two copies the other was made from, and what shows it."""

import json
from dataclasses import dataclass
from enum import Enum
from typing import Self

# Lineages that were traced by an earlier version are traced again.
VERSION = 2
# Log-odds closer to 0 than this are too weak to choose by. A wider band leaves more pairs to metadata, dates
# and folders, and a narrower one lets guesses overrule them.
UNDECIDED = 0.7


class Sign(Enum):
    """A mark of being the later copy, gravest first.

    `words` describe the copy that has it, and `opposite` the other one.
    """

    CROPPED = "cropped", "uncropped"
    MARKED = "marked with a logo or caption", "no logo or caption"
    BLURRED_IN_PART = "blurred in part", "nothing blurred out"
    BORDERED = "bordered", "no added border"
    GREY = "grey", "in colour"
    ENLARGED = "enlarged", "not enlarged"
    LESS_DETAIL = "less detail", "more real detail"
    LOWER_FRAME_RATE = "lower frame rate", "higher frame rate"
    REPEATED_FRAMES = "padded with repeated frames", "no repeated frames"
    GRAIN = "grain added", "no added grain"
    SHARPENED = "sharpened", "not sharpened"
    RECOLOURED = "recoloured", "original colours"
    SAVED_AGAIN = "a later generation", "an earlier generation"

    def __init__(self, words: str, opposite: str) -> None:
        self.words, self.opposite = words, opposite


@dataclass(frozen=True, slots=True)
class Lineage:
    """`odds` is the log-odds that A is the source of B. `a` and `b` are each one's signs of being the later
    copy, gravest first. The default is a pair that nothing tells apart.
    """

    odds: float = 0.0
    a: tuple[Sign, ...] = ()
    b: tuple[Sign, ...] = ()

    @property
    def decided(self) -> bool:
        return abs(self.odds) >= UNDECIDED

    def swapped(self) -> "Lineage":
        return Lineage(-self.odds, self.b, self.a)

    def to_json(self) -> str:
        a, b = ([sign.name for sign in signs] for signs in (self.a, self.b))
        return json.dumps({"odds": self.odds, "a": a, "b": b}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        a, b = (tuple(Sign[name] for name in data[side]) for side in "ab")
        return cls(data["odds"], a, b)
