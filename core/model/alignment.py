"""How two files line up in space and time."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import NamedTuple, Self

# A tilt is slight while a rectangle fills this share of the box around it: up to about 8 degrees.
_SLIGHT_TILT = 0.75


class Rect(NamedTuple):
    """A part of a displayed frame, in shares of its width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if right > left and bottom > top else 0.0

    def __and__(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


class Geometry(NamedTuple):
    """The homography from a point of A to the same point of B, both in shares of the displayed frame.

    The fields are its matrix, row by row, without the final 1. `px` and `py` are 0 unless one file was
    photographed from the side.
    """

    xx: float = 1.0
    xy: float = 0.0
    x0: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    y0: float = 0.0
    px: float = 0.0
    py: float = 0.0

    def point(self, x: float, y: float) -> tuple[float, float]:
        # Points beyond the horizon go far away, instead of coming back from the other side.
        xx, xy, x0, yx, yy, y0, px, py = self
        depth = max(px * x + py * y + 1, 0.01)
        return (xx * x + xy * y + x0) / depth, (yx * x + yy * y + y0) / depth

    def bounds(self, rect: Rect) -> Rect:
        """The upright box around a mapped rectangle."""
        left, top, right, bottom = rect
        return self._box((left, left, right, right), (top, bottom, top, bottom))

    def rect(self, rect: Rect) -> Rect:
        """As `bounds`, but a slight tilt does not enlarge it: the middles of its sides are mapped."""
        left, top, right, bottom = rect
        x, y = (left + right) / 2, (top + bottom) / 2
        inner = self._box((left, right, x, x), (y, y, top, bottom))
        outer = self.bounds(rect)
        return inner if inner.area >= _SLIGHT_TILT * outer.area else outer

    def _box(self, xs: Iterable[float], ys: Iterable[float]) -> Rect:
        xs, ys = zip(*map(self.point, xs, ys), strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))

    def is_among(self, others: Iterable["Geometry"], within: float) -> bool:
        return any(all(abs(x - y) <= within for x, y in zip(self, other, strict=True)) for other in others)

    def inverse(self) -> "Geometry":
        a, b, c, d, e, f, g, h = self
        adjugate = e - f * h, c * h - b, b * f - c * e, f * g - d, a - c * g, c * d - a * f
        return Geometry(*(term / (a * e - b * d) for term in (*adjugate, d * h - e * g, b * g - a * h)))

    @property
    def perspective(self) -> bool:
        return bool(self.px or self.py)

    @property
    def mirrored(self) -> bool:
        return self.xx * self.yy - self.xy * self.yx < 0

    @property
    def quarter_turns(self) -> int:
        """Clockwise turns that take A, after any left-right mirroring, to B."""
        return round(math.atan2(-self.xy, self.yy) / (math.pi / 2)) % 4


class Segment(NamedTuple):
    """A stretch that both files show, in seconds from each one's first frame. A photo's is 0 to 0."""

    a_start: float
    a_end: float
    b_start: float
    b_end: float

    @property
    def speed(self) -> float:
        """How much faster B plays than A."""
        a, b = self.a_end - self.a_start, self.b_end - self.b_start
        return a / b if a and b else 1.0

    def b_time(self, a_time: float) -> float:
        return self.b_start + (a_time - self.a_start) / self.speed

    def swapped(self) -> "Segment":
        return Segment(self.b_start, self.b_end, self.a_start, self.a_end)


class Extent(StrEnum):
    """How much of each other's running time two files hold. A frame of a video is a part of it."""

    WHOLE = "whole"
    A_IN_B = "a_in_b"
    B_IN_A = "b_in_a"
    OVERLAP = "overlap"

    def swapped(self) -> "Extent":
        return {Extent.A_IN_B: Extent.B_IN_A, Extent.B_IN_A: Extent.A_IN_B}.get(self, self)


class Sound(StrEnum):
    """How the sound of the shared segments compares. Silence counts as no sound."""

    NONE = "none"
    SAME = "same"
    DIFFERENT = "different"
    ONLY_A = "only_a"
    ONLY_B = "only_b"

    def swapped(self) -> "Sound":
        return {Sound.ONLY_A: Sound.ONLY_B, Sound.ONLY_B: Sound.ONLY_A}.get(self, self)


@dataclass(frozen=True, slots=True)
class Side:
    """One file's part in an alignment.

    `picture` is its real rectangle, without borders or backdrop, and `shared` what of that the other
    file shows too. `marked` is the share of `shared` under a logo or caption that the other lacks.
    `detail` is its fine detail as a share of the sharper side's.
    """

    picture: Rect
    shared: Rect
    marked: float = 0.0
    detail: float = 1.0


class Moment(NamedTuple):
    """Two aligned frames, and their distance from 0 to 100."""

    a_time: float
    b_time: float
    distance: float


class Page(NamedTuple):
    """Its number counts from 0."""

    number: int
    width: int
    height: int


class Change(StrEnum):
    """What differs in one place."""

    ONLY_A = "only_a"  # A has a mark or a thing where B has none.
    ONLY_B = "only_b"
    TEXT = "text"  # Each has lettering of its own.
    COLOUR = "colour"  # The same shapes in another colour.
    CONTENT = "content"  # Each shows something else.

    def swapped(self) -> "Change":
        return {Change.ONLY_A: Change.ONLY_B, Change.ONLY_B: Change.ONLY_A}.get(self, self)


class Difference(NamedTuple):
    """A place where the two differ, as a box in each frame, and when. A photo's time is 0."""

    a: Rect
    b: Rect
    change: Change
    a_time: float = 0.0
    b_time: float = 0.0

    def swapped(self) -> "Difference":
        return Difference(self.b, self.a, self.change.swapped(), self.b_time, self.a_time)


class Outlines(NamedTuple):
    """Parts of one file's frame to point out, and for a video the time of that frame."""

    boxes: tuple[Rect, ...] = ()
    time: float | None = None


_WHOLE_FRAME = Side(Rect(), Rect())
_IDENTITY = Geometry()


@dataclass(frozen=True, slots=True)
class Alignment:
    """The default is two photos that lie exactly over each other.

    `differences` lie where both frames overlap, borders included, in order of time and then from the top.
    What only one file holds is not among them: it follows from each side's `shared`, and from `segments`.
    In files of several pages, it is that of the two `pages`, and `moments` are all the pages that match.
    """

    geometry: Geometry = _IDENTITY
    a: Side = _WHOLE_FRAME
    b: Side = _WHOLE_FRAME
    extent: Extent = Extent.WHOLE
    segments: tuple[Segment, ...] = ()
    moments: tuple[Moment, ...] = ()
    sound: Sound = Sound.NONE
    differences: tuple[Difference, ...] = ()
    pages: tuple[Page, ...] = ()

    def swapped(self) -> Self:
        """The same alignment, seen with B as A."""
        return replace(
            self,
            geometry=self.geometry.inverse(),
            a=self.b,
            b=self.a,
            extent=self.extent.swapped(),
            segments=tuple(sorted(segment.swapped() for segment in self.segments)),
            moments=tuple(sorted(Moment(m.b_time, m.a_time, m.distance) for m in self.moments)),
            sound=self.sound.swapped(),
            differences=tuple(difference.swapped() for difference in self.differences),
            pages=self.pages[::-1],
        )

    def to_json(self) -> str:
        rounded = json.loads(
            json.dumps(self, default=_as_dict), parse_float=lambda text: round(float(text), 4)
        )
        return json.dumps(rounded, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        a, b = (
            Side(
                Rect(*side["picture"]),
                Rect(*side["shared"]),
                side["marked"],
                side["detail"],
            )
            for side in (data["a"], data["b"])
        )
        return cls(
            Geometry(*data["geometry"]),
            a,
            b,
            Extent(data["extent"]),
            tuple(Segment(*segment) for segment in data["segments"]),
            tuple(Moment(*moment) for moment in data["moments"]),
            Sound(data["sound"]),
            tuple(
                Difference(Rect(*in_a), Rect(*in_b), Change(change), *times)
                for in_a, in_b, change, *times in data.get("differences", ())
            ),
            tuple(map(Page._make, data.get("pages", ()))),
        )


def _as_dict(value: Alignment | Side) -> dict[str, object]:
    """`dataclasses.asdict` would copy every part, which is a quarter of the time of storing a pair."""
    return {field.name: getattr(value, field.name) for field in fields(value)}
