"""Which copy the others were made from, and why.

The evidence counts in this order: damage, RAW data or HDR, lineage together with what each holds, size in
pixels, metadata and dates, and the folder. Byte size is no evidence.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from twinsight.core.library.findings import Findings
from twinsight.core.model import metadata
from twinsight.core.model.alignment import Extent
from twinsight.core.model.files import Content
from twinsight.core.model.inventory import Inventory, Item, Part, TrackKind
from twinsight.core.model.lineage import UNDECIDED, Lineage, Sign
from twinsight.core.model.metadata import DATES, Field
from twinsight.core.model.pairs import Pair

# Log-odds for evidence that settles the matter, and for holding a track or a clip that the other lacks.
# Converting drops such things, but a copy can be given subtitles, so clear lineage outweighs them.
_CERTAIN, _HOLDS_MORE = 100.0, 2.5
# A copy with this share of the other's width and height is as large as it.
_AS_LARGE = 0.9
# Re-encoding changes a video's length by a few frames.
_SAME_SECONDS = 0.3
# Clocks in two time zones can differ by this much.
_SAME_DATE_SECONDS = 24 * 3600
# Editors and converters add these as often as they drop them.
_NO_SIGN_OF_SOURCE = (Part.TRANSPARENCY, Part.APPENDED, Part.CHAPTER)
_NOTHING_KNOWN = Inventory()


class Merit(NamedTuple):
    """A way in which one copy beats another, in words for each of them."""

    winner: str
    loser: str


_MORE_PIXELS = Merit("more pixels", "fewer pixels")


@dataclass(frozen=True, slots=True)
class Contest:
    """`odds` are positive if A is the better copy, and 0 if nothing tells. `merits` are the winner's."""

    odds: float = 0.0
    merits: tuple[Merit, ...] = ()

    @property
    def reason(self) -> str:
        """Such as "uncropped, more real detail"."""
        return ", ".join(merit.winner for merit in self.merits)


@dataclass(frozen=True, slots=True)
class Best:
    content: Content
    reason: str


def better(pair: Pair, found: Findings) -> Best | None:
    """The better of a pair's two files, or None when nothing tells them apart."""
    if pair.alignment and pair.alignment.extent in (Extent.A_IN_B, Extent.B_IN_A):
        return Best(pair.b if pair.alignment.extent is Extent.A_IN_B else pair.a, "more complete")
    if pair.identical or pair.a.facts.kind != pair.b.facts.kind:
        return None
    outcome = contest(pair.a, pair.b, found)
    return Best(pair.a if outcome.odds > 0 else pair.b, outcome.reason) if outcome.merits else None


def ranked(
    copies: Sequence[Content], found: Findings, place: Callable[[Content], tuple[int, ...]] = lambda _: ()
) -> list[Content]:
    """The best copy first. Between equals, the one that sorts first by `place` wins.

    The leader meets every other copy, and gives way to the one that beats it most clearly. So a group costs
    a few comparisons a copy, and those are the ones that its clean-up needs anyway.
    """
    order = sorted(copies, key=lambda copy: (is_damaged(copy, found), -_pixels(copy), place(copy), copy.id))
    places = {copy.id: place(copy) for copy in copies}

    def defeat(leader: Content, by: Content) -> tuple[float, ...]:
        if by is leader:
            return 0.0, 0, 0.0, 0
        own, rival = places[leader.id], places[by.id]
        guess = found.lineages.get((by.id, leader.id), Lineage()).odds
        return contest(by, leader, found).odds, (rival < own) - (own < rival), guess, leader.id - by.id

    worst_defeat: dict[Content, tuple[float, ...]] = {}
    leader = next(iter(order), None)
    while leader and leader not in worst_defeat:
        defeats = {copy: defeat(leader, copy) for copy in order}
        worst_defeat[leader] = max(defeats.values())
        leader = max(order, key=defeats.__getitem__)
    # Where the contests go round in a circle, the leader that lost least clearly wins.
    best = sorted(worst_defeat, key=worst_defeat.__getitem__)[:1]
    return best + [copy for copy in order if copy not in best]


def is_damaged(content: Content, found: Findings) -> bool:
    return content.facts.damaged or content.id in found.damaged


def contest(a: Content, b: Content, found: Findings) -> Contest:
    if settled := _first_difference(_settling(a, b, found), _settling(b, a, found), _CERTAIN):
        return settled
    lineage = found.lineages.get((a.id, b.id), Lineage())
    own_extras, other_extras = _extras(a, b, found), _extras(b, a, found)
    odds = lineage.odds + _HOLDS_MORE * (bool(own_extras) - bool(other_extras))
    if abs(odds) >= UNDECIDED:
        signs, extras = (lineage.b, own_extras) if odds > 0 else (lineage.a, other_extras)
        larger = (_size(b, a) if odds > 0 else _size(a, b)) < _AS_LARGE and Sign.LESS_DETAIL not in signs
        merits = (*(Merit(sign.opposite, sign.words) for sign in signs), *[_MORE_PIXELS] * larger, *extras)
        return Contest(odds, merits or (Merit("an earlier generation", "a later generation"),))
    return _first_difference(_hints(a, b, found), _hints(b, a, found), UNDECIDED / 2) or Contest()


def _first_difference(a: Iterator[Merit | None], b: Iterator[Merit | None], odds: float) -> Contest | None:
    for own, other in zip(a, b, strict=True):
        if own and not other:
            return Contest(odds, (own,))
        if other and not own:
            return Contest(-odds, (other,))
    return None


def _settling(copy: Content, other: Content, found: Findings) -> Iterator[Merit | None]:
    yield Merit("undamaged", "damaged") if is_damaged(other, found) and not is_damaged(copy, found) else None
    yield from _ranges(copy, other, found)


def has_more_range(copy: Content, other: Content, found: Findings) -> bool:
    """Whether the other can only be a rendering of it: it is RAW or HDR, the other is not, and no larger."""
    return any(_ranges(copy, other, found))


def _ranges(copy: Content, other: Content, found: Findings) -> Iterator[Merit | None]:
    own, rival = _inventory(copy, found), _inventory(other, found)
    for part, merit in (Part.RAW, Merit("camera RAW", "not RAW")), (Part.HDR, Merit("HDR", "not HDR")):
        yield (
            merit
            if own.items and own.has(part) and not rival.has(part) and _size(copy, other) >= _AS_LARGE
            else None
        )


def _extras(copy: Content, other: Content, found: Findings) -> list[Merit]:
    """What one holds that the other has less of. That does not make up for being the smaller one."""
    own, rival = _inventory(copy, found), _inventory(other, found)
    if not (own.items or own.tracks) or _size(copy, other) < _AS_LARGE:
        return []
    merits = [
        Merit(f"has {part.counted(count)}", f"no {part}")
        for part in Part
        if part not in _NO_SIGN_OF_SOURCE and (count := own.count(part)) > rival.count(part)
    ]
    for kind in TrackKind.VIDEO, TrackKind.SOUND, TrackKind.SUBTITLES, TrackKind.DATA:
        if own.count(kind) > (fewer := rival.count(kind)) and rival.tracks:
            merits.append(
                Merit(f"more {kind}s", f"fewer {kind}s") if fewer else Merit(f"has a {kind}", f"no {kind}")
            )
    return merits


def _hints(copy: Content, other: Content, found: Findings) -> Iterator[Merit | None]:
    """Weaker evidence, the strongest first."""
    yield _MORE_PIXELS if _size(other, copy) < _AS_LARGE else None
    longer = (copy.facts.duration or 0.0) > (other.facts.duration or 0.0) + _SAME_SECONDS
    yield Merit("more complete", "shorter") if longer else None
    own, rival = _inventory(copy, found).metadata, _inventory(other, found).metadata
    has_camera = copy.facts.camera or metadata.first(own, Field.MODEL)
    yield Merit("has camera data", "no camera data") if has_camera else None
    more = metadata.words(tag for tag in metadata.missing(own, rival) if tag.name != Field.SAVED)
    yield Merit(f"has its {more[0]}", f"no {more[0]}") if more else None
    dates = [[metadata.moment(tag.value) for tag in tags if tag.name in DATES] for tags in (own, rival)]
    earlier = all(dates) and max(dates[0]) + _SAME_DATE_SECONDS < max(dates[1])
    yield Merit("saved earlier", "saved later") if earlier else None


def _inventory(content: Content, found: Findings) -> Inventory:
    """Until it is taken, what the scan saw."""
    scanned = (
        replace(_NOTHING_KNOWN, items=(Item(Part.RAW),)) if content.facts.format == "RAW" else _NOTHING_KNOWN
    )
    return found.inventories.get(content.id, scanned)


def _pixels(content: Content) -> int:
    return content.facts.width * content.facts.height


def _size(copy: Content, other: Content) -> float:
    return math.sqrt(_pixels(copy) / max(_pixels(other), 1))
