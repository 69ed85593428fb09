"""How two files line up, in a sentence."""

import math

from twinsight.core.model.alignment import Alignment, Change, Extent, Side, Sound
from twinsight.core.model.files import Facts, Kind
from twinsight.core.model.pairs import Pair, Relation
from twinsight.core.model.text import listed
from twinsight.core.model.timing import clock

# Anything smaller than these is put down to measuring, and goes unsaid. Lower values would mention
# edits that nobody made.
TILT_DEGREES = 0.7
STRETCH = 0.05
SPEED = 0.03
CROP, BORDER, MARK = 0.04, 0.06, 0.005
OFFSET_SECONDS = 0.5

_TURNS = {1: "turned 90° clockwise", 2: "turned upside down", 3: "turned 90° anticlockwise"}
_SOUNDS = {
    Sound.SAME: "The sound is the same.",
    Sound.DIFFERENT: "The sound differs.",
    Sound.ONLY_A: "Only A has sound.",
    Sound.ONLY_B: "Only B has sound.",
}


def explain(pair: Pair, within: bool = True) -> str:
    """Beyond the threshold, one file is only said to resemble the other."""
    if pair.identical:
        copies = len(pair.a.paths)
        return f"{f'All {copies}' if copies > 2 else 'The two'} files are byte for byte the same."
    if not pair.alignment:
        return (
            "The two could not be lined up."
            if pair.matcher_version
            else "The two have not been compared yet."
        )

    if pair.alignment.pages:
        return _pages(pair, pair.alignment)
    if pair.relation is Relation.SAME and within:
        heard = _SOUNDS.get(pair.alignment.sound, "")
        return f"The same {pair.kind}, only resized, re-encoded or converted. {heard}".strip()
    if pair.relation is Relation.VARIANT and (variant := _variant(pair.alignment, pair.kind)):
        return variant

    # The sentence is about the part, or else the more edited file. From here on that one is `b`.
    alignment, a, b, first, second = pair.alignment, pair.a.facts, pair.b.facts, "A", "B"
    a_is_more_edited = len(_own_edits(alignment.a, alignment.b)) > len(_own_edits(alignment.b, alignment.a))
    if alignment.extent is Extent.A_IN_B or (alignment.extent is Extent.WHOLE and a_is_more_edited):
        alignment, a, b, first, second = alignment.swapped(), b, a, second, first

    edits = [*_geometry(alignment, a, b), *_own_edits(alignment.b, alignment.a), *_timing(alignment)]
    sentence = f"{second} {_relation(alignment, a, b, first, within)}"
    sentences = [f"{sentence}, {listed(edits)}." if edits else f"{sentence}."]
    if others := _own_edits(alignment.a, alignment.b):
        sentences.append(f"{first} is {listed(others)}.")
    if alignment.differences and max(alignment.a.marked, alignment.b.marked) <= MARK:
        also = "also " if edits or others else ""
        sentences.append(f"They {also}differ in {_places(len(alignment.differences))}.")
    if sound := _SOUNDS.get(pair.alignment.sound):
        sentences.append(sound)
    return " ".join(sentences)


def _pages(pair: Pair, alignment: Alignment) -> str:
    (a, b), count = (page.number + 1 for page in alignment.pages), len(alignment.moments)
    if count == 1 and min(pair.a.facts.pages, pair.b.facts.pages) == 1:
        return f"A is page {b} of B." if pair.a.facts.pages == 1 else f"B is page {a} of A."
    lengths = f"A has {pair.a.facts.pages} and B has {pair.b.facts.pages}"
    shown = f"Shown are the least alike: page {a} of A and page {b} of B."
    return f"Pages that match: {count}, where {lengths}. {shown}"


def _variant(alignment: Alignment, kind: Kind) -> str | None:
    """What most of the differing area is, for two look-alikes that run in step."""
    if not alignment.differences or alignment.extent is not Extent.WHOLE:
        return None
    areas = dict.fromkeys(Change, 0.0)
    for difference in alignment.differences:
        areas[difference.change] += difference.a.area
    # Where one of two lines is longer, its end is only in that file.
    text = areas[Change.TEXT] > max(areas[Change.CONTENT], areas[Change.COLOUR])
    change = Change.TEXT if text else max(areas, key=areas.__getitem__)
    scene = "scene" if kind is Kind.VIDEO else "picture"
    what = {
        Change.TEXT: "The same form, with different text",
        Change.COLOUR: f"The same {scene}, with different colours",
        Change.CONTENT: f"A similar {scene}, with something else",
        Change.ONLY_A: f"The same {scene}, with something more in A,",
        Change.ONLY_B: f"The same {scene}, with something more in B,",
    }[change]
    sound = _SOUNDS.get(alignment.sound, "")
    return f"{what} in {_places(len(alignment.differences))}. {sound}".strip()


def _places(count: int) -> str:
    return "1 place" if count == 1 else f"{count} places"


def _relation(alignment: Alignment, a: Facts, b: Facts, other: str, within: bool) -> str:
    verb, segments = "is" if within else "resembles", alignment.segments
    if alignment.extent is Extent.WHOLE:
        return f"is a copy of {other}" if within else f"resembles {other}"
    if not segments:
        return f"{verb} a part of {other}"
    start, end = min(each.a_start for each in segments), max(each.a_end for each in segments)
    if a.kind is Kind.VIDEO and b.kind is Kind.PHOTO:
        return f"{verb} the frame of {other} at {clock(start)}"
    pieces = f" in {len(segments)} pieces" if len(segments) > 1 else ""
    if alignment.extent is Extent.B_IN_A:
        return f"{verb} a clip of {other}{pieces}, from {clock(start)} to {clock(end)}"
    length = clock(sum(each.a_end - each.a_start for each in segments))
    shares = f"shares {length} with {other}" if within else f"resembles {other} for {length}"
    return f"{shares}{pieces}, from {clock(start)} in {other}"


def _geometry(alignment: Alignment, a: Facts, b: Facts) -> list[str]:
    geometry = alignment.geometry
    # Where one pixel's step to the right, and one down, lead in B.
    right = geometry.xx * b.width / a.width, geometry.yx * b.height / a.width
    down = geometry.xy * b.width / a.height, geometry.yy * b.height / a.height
    tilt = abs((math.degrees(math.atan2(-down[0], down[1])) + 45) % 90 - 45)
    edits = ["mirrored"] if geometry.mirrored else []
    if geometry.quarter_turns:
        edits.append(_TURNS[geometry.quarter_turns])
    if tilt >= TILT_DEGREES:
        edits.append(f"tilted {tilt:.0f}°")
    if geometry.perspective:
        edits.append("seen from the side")
    elif not math.isclose(math.hypot(*right), math.hypot(*down), rel_tol=STRETCH):
        edits.append("stretched")
    return edits


def _own_edits(side: Side, other: Side) -> list[str]:
    """What one side has lost or gained."""
    edits = []
    kept = other.shared.area / other.picture.area if other.picture.area else 1.0
    if 1 - kept > CROP:
        edits.append(f"cropped to {kept:.0%} of the picture")
    if side.picture.area < other.picture.area * (1 - BORDER):
        edits.append("set in a border or backdrop")
    if side.marked > MARK:
        edits.append("overlaid with a logo or caption")
    return edits


def speed(alignment: Alignment) -> float:
    """How much faster B plays than A, in their longest shared stretch."""
    longest = max(alignment.segments, key=lambda segment: segment.a_end - segment.a_start, default=None)
    return longest.speed if longest else 1.0


def _timing(alignment: Alignment) -> list[str]:
    edits = []
    if abs(speed(alignment) - 1) > SPEED:
        edits.append(f"played at {round(speed(alignment), 2):g}× speed")
    if alignment.extent is Extent.WHOLE and alignment.segments:
        offset = alignment.segments[0].b_time(0.0)
        if abs(offset) >= OFFSET_SECONDS:
            edits.append(f"starting {abs(offset):.1f} s {'later' if offset > 0 else 'further in'}")
        if len(alignment.segments) > 1:
            edits.append(f"cut into {len(alignment.segments)} pieces")
    return edits
