"""Which stored contents are worth comparing with a file."""

from contextlib import suppress
from functools import partial

import numpy as np

from twinsight.core.indexing import index_cache
from twinsight.core.jobs.workers import Workers
from twinsight.core.library import evidence, forgetting, settings, signatures
from twinsight.core.library.database import Library
from twinsight.core.matching.measure.overlap import SHORTEST_CLIP, covered
from twinsight.core.matching.search import dhash_search, entries, view_search
from twinsight.core.matching.search.dhash_search import COMPLETE_TO
from twinsight.core.matching.search.index import SearchIndex
from twinsight.core.matching.search.segment import SegmentError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, FULL_GROUP, Measure
from twinsight.core.signature.signature import VIEW, Signature

# A compilation belongs to many groups, so a file gets room for another with every so many views.
_VIEWS_A_GROUP = 160
# Views that are quicker to read again from the library than to save, and the most that wait in memory.
_SAVE_AFTER, _MOST_UNSAVED = 1 << 16, 1 << 18
# After so many damaged or vanished segments in one search, the cache is not to be trusted.
_MOST_TRIES = 16


def dhash_radius(library: Library, kind: Kind) -> int:
    """How far a scan searches by dHash: past its usual radius when the chosen threshold is looser."""
    return max(COMPLETE_TO[kind], int(settings.threshold(library, kind, Measure.DHASH).value))


def copies_of(library: Library, content_id: int, newcomer: int) -> dict[int, float]:
    """Candidates for a content's new copy: its other copies of that part, which the search may miss."""
    copies = evidence.close_to(library, content_id, DEFAULT_THRESHOLD, 8 * FULL_GROUP)
    ours = copies.pop(newcomer, None)
    sharing = [
        other
        for other, theirs in copies.items()
        if not ours or not theirs or covered(ours) + covered(theirs) - covered(ours + theirs) >= SHORTEST_CLIP
    ]
    return dict.fromkeys(sharing, 1.0) if len(sharing) < FULL_GROUP else {}


class Finder:
    """Searches all contents that have been searched themselves, by this process or another.

    The index is opened on first use: a rescan that finds nothing new never needs it.
    """

    def __init__(self, library: Library, workers: Workers | None = None) -> None:
        self._library, self._workers = library, workers
        self._index: SearchIndex | None = None
        # The place of the latest signature in the index, and the library's deletions when it was opened.
        self._last = self._forgettings = 0
        # Without a cache that works, the whole index stays in memory.
        self._can_save = True

    def save(self) -> None:
        """Keep what was added for the next process, so that one more file does not cost reading them all."""
        if self._index and self._index.unsaved >= _SAVE_AFTER:
            self._index = None
            with suppress(SegmentError):
                self._extend_cache()

    def candidates(self, kind: Kind, signature: Signature) -> dict[int, float]:
        """Content ids, each with a likelihood: 1 for the weakest, and the more the likelier."""
        if self._forgettings != (rounds := forgetting.rounds(self._library)):
            self._index, self._forgettings = None, rounds  # It may hold contents that no longer exist.
        for _ in range(_MOST_TRIES):
            try:
                index = self._index or self._open()
                if self._catch_up(index):
                    return self._search(index, kind, signature)
            except SegmentError as error:
                index_cache.discard(error.path)
            self._index = None
        self._index, self._last, self._can_save = SearchIndex(), 0, False
        self._catch_up(self._index)
        return self._search(self._index, kind, signature)

    def _search(self, index: SearchIndex, kind: Kind, signature: Signature) -> dict[int, float]:
        library, most = self._library, FULL_GROUP * (1 + len(signature.views) // _VIEWS_A_GROUP)
        by_views = view_search.near(index, signature.views, partial(signatures.views, library))
        hashes, radius = np.array(signature.dhashes, np.uint64), dhash_radius(library, kind)
        by_hash = dhash_search.near(index, hashes, radius, partial(signatures.dhashes, library, kind))
        return dict.fromkeys(by_hash[:FULL_GROUP], 1.0) | dict(list(by_views.items())[:most])

    def _open(self) -> SearchIndex:
        self._extend_cache()
        chain = index_cache.load(self._library)
        self._index = SearchIndex([saved.segment for saved in chain], self._workers)
        self._last = index_cache.end_of(chain)
        return self._index

    def _catch_up(self, index: SearchIndex) -> bool:
        """Add the latest signatures, unless they are so many that they should be saved first."""
        for block in signatures.searched_after(self._library, self._last, _SAVE_AFTER * VIEW.itemsize):
            if self._can_save and index.unsaved >= _MOST_UNSAVED:
                return False
            index.add(entries.of(block.ids, block.dhashes, block.views))
            self._last = block.last
        return True

    def _extend_cache(self) -> None:
        try:
            if self._can_save:
                index_cache.extend(self._library, _SAVE_AFTER)
        except OSError:
            self._can_save = False
