import pytest

from twinsight.core.library import pairs
from twinsight.core.model.pairs import PairKey


@pytest.fixture
def pair(shelf):
    """The stored pair of two scanned files: its distance, and its alignment with the first as A."""

    def load(one, other):
        ids = shelf.content(one), shelf.content(other)
        (found,) = pairs.load(shelf.library, [PairKey.of(*ids)])
        return found.distance, found.alignment if ids[0] < ids[1] else found.alignment.swapped()

    return load
