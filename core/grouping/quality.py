"""Which copy is better, and why: each is judged by what it lost against the others."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from twinsight.core.model.alignment import Alignment, Extent, Rect, Side, Sound
from twinsight.core.model.files import Content, Facts
from twinsight.core.model.pairs import Pair

# In a group, each copy is held against those it was lined up with, and this many of the largest besides.
# More would make a large group slow to judge.
PANEL = 8
# Copies whose losses differ by less than this are equally good, and the one that most others
# agree with is preferred: nothing else shows which of two was mirrored, retimed or recoloured.
TIE = 0.05
# A picture that fills less of a rival's frame than this, in a larger file, was set on a backdrop there.
# Crops seldom keep so little.
INSET = 0.5
# A video that is this share or more of a longer, marked or bordered one is what that one reposts. Lower would
# prefer clips to their films, and higher would miss a short video behind an intro.
REPOSTED = 0.6
# The error of a measured speed.
SAME_SPEED = 0.03
# Levels of 255 by which re-encoding shifts a tone. Any more is an edit.
SAME_TONE = 4


class Merit(Enum):
    """A way in which one copy can beat another, in the order that people care.

    `words` name it and `lack` its absence. A shortfall is a share from 0 to 1. Under `noise` it is
    put down to measuring; above, it costs `weight`, and up to twice that as it grows.
    """

    INTACT = "undamaged", "damaged", 0.0, 100.0
    RAW = "camera RAW", "not RAW", 0.0, 4.0
    COMPLETE = "more complete", "shorter", 0.03, 3.0
    UNCROPPED = "uncropped", "cropped", 0.04, 2.0
    UNMARKED = "no logo or caption", "marked with a logo or caption", 0.005, 2.0
    SOUND = "has its sound", "silent", 0.0, 2.0
    COLOUR = "in colour", "grey", 0.0, 2.0
    SHARPER = "sharper", "softer", 0.15, 1.0
    RESOLUTION = "higher resolution", "lower in resolution", 0.05, 1.0
    BORDERLESS = "no added border", "bordered", 0.06, 1.0
    SMOOTHER = "higher frame rate", "lower in frame rate", 0.18, 0.5
    CAMERA = "has camera data", "without camera data", 0.0, 1.0

    def __init__(self, words: str, lack: str, noise: float, weight: float) -> None:
        self.words, self.lack, self.noise, self.weight = words, lack, noise, weight


@dataclass(frozen=True, slots=True)
class Best:
    """The best copy. It has no merits when the copies look equally good."""

    content: Content
    merits: tuple[Merit, ...]

    @property
    def reason(self) -> str:
        """Such as "uncropped, sharper"."""
        return ", ".join(merit.words for merit in self.merits) or "as good as any, and least compressed"


def better(pair: Pair) -> Best | None:
    """The better of a pair's two files, or None when nothing that matters tells them apart."""
    if pair.identical or pair.a.facts.kind != pair.b.facts.kind:
        return None
    best = ranked([pair.a, pair.b], [pair])[0]
    return best if best.merits else None


def ranked(copies: Sequence[Content], pairs: Iterable[Pair]) -> list[Best]:
    """The copies from best to worst, each with the ways in which it beats some other."""
    by_id = {copy.id: copy for copy in copies}
    panel = sorted(copies, key=lambda copy: -copy.size)[:PANEL]
    rivals: dict[int, dict[int, Alignment | None]] = defaultdict(dict)
    for copy in copies:
        for rival in panel:
            if rival.id != copy.id:
                rivals[copy.id][rival.id] = rivals[rival.id][copy.id] = None
    for pair in pairs:
        if pair.alignment and not pair.identical and pair.a.id in by_id and pair.b.id in by_id:
            rivals[pair.a.id][pair.b.id] = pair.alignment
            rivals[pair.b.id][pair.a.id] = pair.alignment.swapped()

    loss: dict[int, float] = defaultdict(float)
    agreeing: dict[int, int] = defaultdict(int)
    merits: dict[int, set[Merit]] = defaultdict(set)
    for copy in copies:
        for rival_id, alignment in rivals[copy.id].items():
            agreeing[copy.id] += alignment is not None and _agree(alignment)
            for merit, share in shortfalls(copy, by_id[rival_id], alignment).items():
                loss[copy.id] += merit.weight * (1 + share) / len(rivals[copy.id])
                merits[rival_id].add(merit)
    least = min((loss[copy.id] for copy in copies), default=0.0)
    order = sorted(
        copies, key=lambda c: (c.facts.damaged, max(loss[c.id], least + TIE), -agreeing[c.id], -c.size, c.id)
    )
    return [Best(copy, in_order(merits[copy.id])) for copy in order]


def in_order(merits: Container[Merit]) -> tuple[Merit, ...]:
    return tuple(merit for merit in Merit if merit in merits)


def shortfalls(copy: Content, other: Content, alignment: Alignment | None) -> dict[Merit, float]:
    """What a copy lacks beside another. In the alignment, the copy is A."""
    own, rival = copy.facts, other.facts
    found = {
        Merit.INTACT: float(own.damaged and not rival.damaged),
        Merit.RAW: float(rival.format == "RAW" != own.format),
        Merit.SOUND: float(rival.has_sound and not own.has_sound),
        Merit.CAMERA: float(bool(rival.camera) and not own.camera),
        Merit.COMPLETE: _short(own.duration, rival.duration),
        Merit.RESOLUTION: _short(math.sqrt(own.width * own.height), math.sqrt(rival.width * rival.height)),
    }
    # More frames in fewer bytes are repeated frames.
    if other.size > copy.size:
        found[Merit.SMOOTHER] = _short(own.frame_rate, rival.frame_rate)
    if alignment:
        found |= _seen_shortfalls(copy, other, alignment)
    return {merit: share for merit, share in found.items() if share > merit.noise}


def _seen_shortfalls(copy: Content, other: Content, alignment: Alignment) -> dict[Merit, float]:
    own, rival, a, b = copy.facts, other.facts, alignment.a, alignment.b
    # Each frame as it lies in the other. Whole frames are compared, since a plain sky passes for a border.
    own_frame, rival_frame = alignment.geometry.rect(Rect()), alignment.geometry.inverse().rect(Rect())
    shown, shown_by_rival = _within(b.picture, own_frame), _within(a.picture, rival_frame)
    is_inset = shown < INSET and copy.size > other.size
    holds_inset = shown_by_rival < INSET and other.size > copy.size
    picture = a.shared if holds_inset else a.picture
    enlarged = other.size < copy.size and b.detail < a.detail
    found = {
        Merit.COMPLETE: _short(own.duration, (rival.duration or 0.0) * speed(alignment)),
        Merit.UNCROPPED: 0.0 if is_inset else 1 - shown,
        Merit.UNMARKED: a.marked - b.marked,
        Merit.COLOUR: float(_colourfulness(a) <= 1 and _colourfulness(b) > SAME_TONE),
        Merit.SHARPER: _short(a.detail, b.detail),
        Merit.RESOLUTION: 0.0 if enlarged else _short(_pixels_across(own, a), _pixels_across(rival, b)),
        Merit.BORDERLESS: _border(picture, rival_frame),
    }
    marked, bordered = b.marked - a.marked, _border(b.picture, own_frame)
    branded = marked > Merit.UNMARKED.noise or bordered > Merit.BORDERLESS.noise
    if branded and alignment.extent is not Extent.WHOLE and 0 < found[Merit.COMPLETE] <= 1 - REPOSTED:
        found[Merit.COMPLETE] = found[Merit.UNCROPPED] = 0.0  # What a repost adds is its intro and its bars.
    if alignment.sound is not Sound.NONE:
        found[Merit.SOUND] = float(alignment.sound is Sound.ONLY_B)
    if _retimed(alignment):
        found[Merit.SMOOTHER] = 0.0
    return found


def _border(picture: Rect, other_frame: Rect) -> float:
    """The share of a frame that is neither its picture nor shown by the other."""
    return 1 - (Rect() & other_frame).area - picture.area + (picture & other_frame).area


def _agree(alignment: Alignment) -> bool:
    geometry, tones = alignment.geometry, zip(alignment.a.tone, alignment.b.tone, strict=False)
    recoloured = any(abs(one - other) > SAME_TONE for one, other in tones)
    restyled = geometry.mirrored or geometry.quarter_turns != 0 or _retimed(alignment) or recoloured
    return alignment.extent is Extent.WHOLE and not restyled


def _colourfulness(side: Side) -> float:
    """How far red, green and blue are apart, in their means or their spreads."""
    half = len(side.tone) // 2
    return max((max(part) - min(part) for part in (side.tone[:half], side.tone[half:]) if part), default=0.0)


def _retimed(alignment: Alignment) -> bool:
    return not math.isclose(speed(alignment), 1, abs_tol=SAME_SPEED)


def speed(alignment: Alignment) -> float:
    """How much faster B plays than A, in their longest shared stretch."""
    longest = max(alignment.segments, key=lambda segment: segment.a_end - segment.a_start, default=None)
    return longest.speed if longest else 1.0


def _short(own: float | None, rival: float | None) -> float:
    return 1 - own / rival if own is not None and rival else 0.0


def _within(part: Rect, frame: Rect) -> float:
    return (part & frame).area / part.area if part.area else 1.0


def _pixels_across(facts: Facts, side: Side) -> float:
    return math.sqrt(facts.width * facts.height * side.shared.area)
