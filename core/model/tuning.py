"""What a suggested threshold aims at."""

from enum import StrEnum

DEFAULT_PRECISION = 0.99


class Aim(StrEnum):
    VALLEY = "valley"
    BEST_F1 = "best-f1"
    PRECISION = "precision"

    def describe(self, precision: float) -> str:
        if self is Aim.PRECISION:
            return f"Loosest with precision {100 * precision:g}%"
        return "Best F1" if self is Aim.BEST_F1 else "Valley"
