"""Which stored contents are worth comparing with a file."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from twinsight.core.indexing import index_cache
from twinsight.core.library import evidence, forgetting, settings, signatures
from twinsight.core.library.database import Library
from twinsight.core.library.signatures import Searched
from twinsight.core.matching.measure.overlap import SHORTEST_CLIP, covered
from twinsight.core.matching.search.dhash_search import COMPLETE_TO, DhashIndex
from twinsight.core.matching.search.view_search import ViewIndex
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, FULL_GROUP, Measure
from twinsight.core.signature.hashes import VIDEO_SLOTS
from twinsight.core.signature.signature import VIEW, Signature

# A compilation belongs to many groups, so a file gets room for another with every so many views.
_VIEWS_A_GROUP = 160
# Pairs this many times past the complete radius are kept where the same look-up meets them.
_DHASH_KEPT = 2
# Copies of one picture share a bucket. So many of them are enough to find the closest.
_DHASH_DEEPEST = 2048
_SLOTS = {Kind.VIDEO: VIDEO_SLOTS, Kind.PHOTO: 1}
# Signatures read at once, and how many are quicker to read again than to save an index for.
_BLOCK = 20_000
_SAVE_AFTER = 10_000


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


@dataclass(slots=True)
class _Indexes:
    """`last` is the latest signature that they hold."""

    views: ViewIndex = field(default_factory=ViewIndex)
    hashes: dict[Kind, DhashIndex] = field(
        default_factory=lambda: {kind: DhashIndex(kind) for kind in _SLOTS}
    )
    last: Searched | None = None
    forgettings: int = 0

    def belongs_to(self, library: Library) -> bool:
        """Not after the library was replaced, or restored from a backup."""
        last = self.last
        return last is not None and last == next(signatures.searched_after(library, last.last - 1, 1), None)

    def add(self, block: Searched) -> None:
        ids, views = np.array(block.ids), np.frombuffer(b"".join(block.views), VIEW)
        self.views.add(
            ids, np.array([len(each) // VIEW.itemsize for each in block.views]), views["code"], views["turn"]
        )
        for kind, slots in _SLOTS.items():
            if chosen := [n for n, each in enumerate(block.dhashes) if len(each) == 8 * slots]:
                hashes = np.frombuffer(b"".join(block.dhashes[n] for n in chosen), "<u8")
                self.hashes[kind].add(ids[chosen], hashes.reshape(-1, slots))
        self.last = Searched(block.last, block.ids[-1:], block.dhashes[-1:], block.views[-1:])


class Finder:
    """Searches all contents that have been searched themselves, by this process or another."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._unsaved = 0
        self._used = False

    @cached_property
    def _indexes(self) -> _Indexes:
        """Made on first use: a rescan that finds nothing new never needs them."""
        saved = index_cache.load(self._library.path)
        return saved if isinstance(saved, _Indexes) and saved.belongs_to(self._library) else _Indexes()

    def save(self) -> None:
        """Keep a large index for the next process, so that one more file does not cost reading them all."""
        if self._used:
            self._catch_up()
        if self._unsaved >= _SAVE_AFTER:
            index_cache.save(self._library.path, self._indexes)
            self._unsaved = 0

    def _catch_up(self) -> None:
        if self._indexes.forgettings != (rounds := forgetting.rounds(self._library)):
            self._indexes = _Indexes(forgettings=rounds)  # It may hold contents that no longer exist.
        last = self._indexes.last
        for block in signatures.searched_after(self._library, last.last if last else 0, _BLOCK):
            self._indexes.add(block)
            self._unsaved += len(block.ids)

    def candidates(self, kind: Kind, signature: Signature) -> dict[int, float]:
        """Content ids, each with a likelihood: 1 for the weakest, and the more the likelier."""
        if not self._used:
            self._used = True
            self.save()
        self._catch_up()
        ids, strengths = self._indexes.views.near(signature.views)
        most = FULL_GROUP * (1 + len(signature.views) // _VIEWS_A_GROUP)
        found = dict(zip(ids[:most].tolist(), strengths[:most].tolist(), strict=True))
        radius = dhash_radius(self._library, kind)
        hashes = np.array([signature.dhashes], np.uint64)
        near = self._indexes.hashes[kind].near(
            hashes, radius, _DHASH_KEPT * COMPLETE_TO[kind], _DHASH_DEEPEST
        )
        return (
            dict.fromkeys(near.ids[np.argsort(near.distances, kind="stable")[:FULL_GROUP]].tolist(), 1.0)
            | found
        )
