"""What a suggested threshold aims at."""

from dataclasses import dataclass
from enum import StrEnum

from twinsight.core.model.errors import TwinsightError

DEFAULT_PRECISION = 0.99
LARGEST_SIZE = 10**10


@dataclass(frozen=True, slots=True)
class Production:
    """How many files a new one is checked against, and the share of new files that may be wrongly matched."""

    size: int = 100_000
    share: float = 0.01

    def __post_init__(self) -> None:
        if not 1 <= self.size <= LARGEST_SIZE:
            raise TwinsightError(f"A production size is a number of files, from 1 to {LARGEST_SIZE:,}.")
        if not 0 < self.share < 1:
            raise TwinsightError("The share of wrongly matched files lies between 0 and 1, as 0.01 for 1%.")

    def describe(self) -> str:
        return f"Loosest with {100 * self.share:g}% wrongly matched"


class Aim(StrEnum):
    VALLEY = "valley"
    BEST_F1 = "best-f1"
    PRECISION = "precision"
    PRODUCTION = "production"

    def describe(self, precision: float) -> str:
        if self is Aim.PRECISION:
            return f"Loosest with precision {100 * precision:g}%"
        return "Best F1" if self is Aim.BEST_F1 else "Valley"
