"""A pair with all that the review screen shows of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from twinsight.core.library import labels, pairs, signatures
from twinsight.core.library.database import Library
from twinsight.core.media.requests import POSTER_SHARE
from twinsight.core.model.alignment import Segment
from twinsight.core.model.files import Kind
from twinsight.core.model.listings import ListingPair
from twinsight.core.model.pairs import Pair, PairKey
from twinsight.core.model.reviewers import Opinions
from twinsight.core.model.timing import Timing
from twinsight.core.signature.hashes import VIDEO_SLOTS, slot_distances, slot_times
from twinsight.core.signature.signature import Signature


class StripFrame(NamedTuple):
    """A frame of each video, and how far apart they are, where that was measured."""

    times: tuple[float, float]
    distance: float | None


@dataclass(frozen=True, slots=True)
class Card:
    """`in_bits` says that the strip holds the dHash signature's frames, with their Hamming distances."""

    pair: Pair
    strip: tuple[StripFrame, ...] = ()
    in_bits: bool = False
    listings: ListingPair | None = None
    opinions: Opinions = field(default_factory=Opinions)

    @property
    def has_pictures(self) -> bool:
        return not self.listings or self.listings.has_photos

    @property
    def times(self) -> tuple[float, float]:
        """The frames to look at first, or the pages."""
        if self.strip:
            return self.strip[int(len(self.strip) * POSTER_SHARE)].times
        if self.pair.alignment and (pages := self.pair.alignment.pages):
            return pages[0].number, pages[1].number
        return (Timing.of(self.pair).start(),) * 2

    @property
    def position(self) -> float:
        return self.times[0]


def load(library: Library, keys: Sequence[PairKey]) -> list[Card]:
    return of_pairs(library, pairs.load(library, keys))


def of_pairs(library: Library, found: Sequence[Pair]) -> list[Card]:
    signed = signatures.load(
        library, {end for pair in found if pair.kind is Kind.VIDEO and not _aligned(pair) for end in pair.key}
    )
    given = labels.opinions(library, (pair.key for pair in found))
    return [replace(_card(pair, signed), opinions=given.get(pair.key, Opinions())) for pair in found]


def _card(pair: Pair, signed: dict[int, Signature]) -> Card:
    if pair.kind is not Kind.VIDEO:
        return Card(pair)
    if strip := _aligned(pair):
        return Card(pair, strip)
    a, b = (signed[end].dhashes if end in signed else () for end in pair.key)
    times = zip(*(slot_times(side.facts.duration or 0.0) for side in (pair.a, pair.b)), strict=True)
    distances = slot_distances(a, b) or [None] * VIDEO_SLOTS
    return Card(pair, tuple(map(StripFrame, times, distances)), in_bits=True)


def _aligned(pair: Pair) -> tuple[StripFrame, ...]:
    """The frames that the matcher compared, or else some from the shared stretches, evenly spread."""
    if not pair.alignment:
        return ()
    frames = [StripFrame((each.a_time, each.b_time), each.distance) for each in pair.alignment.moments]
    if not frames and pair.alignment.segments not in ((), (_whole_of_both(pair),)):
        for segment in pair.alignment.segments:
            times = (segment.a_start + time for time in slot_times(segment.a_end - segment.a_start))
            frames += [StripFrame((time, segment.b_time(time)), None) for time in times]
    if len(frames) <= VIDEO_SLOTS:
        return tuple(frames)
    return tuple(frames[round(n * (len(frames) - 1) / (VIDEO_SLOTS - 1))] for n in range(VIDEO_SLOTS))


def _whole_of_both(pair: Pair) -> Segment:
    return Segment(0.0, round(pair.a.facts.duration or 0.0, 4), 0.0, round(pair.b.facts.duration or 0.0, 4))
