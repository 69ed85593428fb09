"""What comparing two files showed."""

from dataclasses import dataclass

from twinsight.core.model.alignment import Alignment

# Pairs with evidence from an earlier version are compared again.
MATCHER_VERSION = 1


@dataclass(frozen=True, slots=True)
class Evidence:
    """It depends on the two files alone."""

    alignment: Alignment
    distance: float
