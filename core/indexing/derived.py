"""The one way in which derived values are brought up to date: scores first, then the originals."""

from twinsight.core.grouping import originals
from twinsight.core.library import stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale


def refresh(library: Library) -> None:
    """Work out again whatever `library.stale` lists. No file is read."""
    if not library.read_only and stale.earliest(library, Stale.SCORES, 1):
        from twinsight.core.indexing.scoring import rescore  # Loads NumPy, which most commands do not need.

        rescore(library)
    originals.refresh(library)
