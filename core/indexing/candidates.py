"""Which stored contents are worth comparing with a file."""

import numpy as np

from twinsight.core.library import settings, signatures
from twinsight.core.library.database import Library
from twinsight.core.matching.dhash_search import COMPLETE_TO, DhashIndex
from twinsight.core.matching.view_search import ViewIndex
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure
from twinsight.core.signature.signature import Signature

# A group up to this size has every pair listed. A file gets no more candidates than this of each kind,
# so that a larger group costs in proportion to its size.
FULL_GROUP = 32
# Pairs this many times past the complete radius are kept where the same look-up meets them.
_DHASH_KEPT = 2
# Copies of one picture share a bucket. So many of them are enough to find the closest.
_DHASH_DEEPEST = 2048
_KINDS = Kind.VIDEO, Kind.PHOTO


class Finder:
    """The search indexes, in memory: all contents that have been searched themselves."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._views = ViewIndex()
        self._hashes = {kind: DhashIndex(kind) for kind in _KINDS}
        for kind, index in self._hashes.items():
            index.add(*signatures.dhashes(library, kind, only_searched=True))
        self._views.add(*signatures.searched_views(library))

    def add(self, content_id: int, kind: Kind, signature: Signature) -> None:
        ids, views = np.array([content_id]), signature.views
        self._hashes[kind].add(ids, np.array([signature.dhashes], np.uint64))
        self._views.add(ids, np.array([len(views)]), views["code"], views["turn"])

    def candidates(self, kind: Kind, signature: Signature) -> dict[int, float]:
        """Content ids, each with a likelihood: 1 for the weakest, and the more the likelier."""
        ids, strengths = self._views.near(signature.views)
        found = dict(zip(ids[:FULL_GROUP].tolist(), strengths[:FULL_GROUP].tolist(), strict=True))
        radius = max(COMPLETE_TO[kind], int(settings.threshold(self._library, kind, Measure.DHASH).value))
        hashes = np.array([signature.dhashes], np.uint64)
        near = self._hashes[kind].near(hashes, radius, _DHASH_KEPT * COMPLETE_TO[kind], _DHASH_DEEPEST)
        return (
            dict.fromkeys(near.ids[np.argsort(near.distances, kind="stable")[:FULL_GROUP]].tolist(), 1.0)
            | found
        )
