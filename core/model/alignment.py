"""How two files line up in space and time."""

import json
import math
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self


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
        return max(self.width, 0.0) * max(self.height, 0.0)

    def __and__(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


class Geometry(NamedTuple):
    """The affine map from a point of A to the same point of B, both in shares of the displayed frame."""

    xx: float = 1.0
    xy: float = 0.0
    x0: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    y0: float = 0.0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.xx * x + self.xy * y + self.x0, self.yx * x + self.yy * y + self.y0

    def rect(self, rect: Rect) -> Rect:
        """Map a rectangle by the middles of its sides, so that a slight tilt does not enlarge it."""
        x, y = (rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2
        middles = (rect.left, y), (rect.right, y), (x, rect.top), (x, rect.bottom)
        xs, ys = zip(*(self.point(*middle) for middle in middles), strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))

    def inverse(self) -> "Geometry":
        det = self.xx * self.yy - self.xy * self.yx
        xx, xy, yx, yy = self.yy / det, -self.xy / det, -self.yx / det, self.xx / det
        return Geometry(xx, xy, -xx * self.x0 - xy * self.y0, yx, yy, -yx * self.x0 - yy * self.y0)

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
    `detail` is its fine detail as a share of the sharper side's. `tone` is the mean and the spread of its
    red, green and blue where the two agree, in levels of 255.
    """

    picture: Rect
    shared: Rect
    marked: float = 0.0
    detail: float = 1.0
    tone: tuple[float, ...] = ()


class Moment(NamedTuple):
    """Two aligned frames, and their distance from 0 to 100."""

    a_time: float
    b_time: float
    distance: float


_WHOLE_FRAME = Side(Rect(), Rect())
_IDENTITY = Geometry()


@dataclass(frozen=True, slots=True)
class Alignment:
    """The default is two photos that lie exactly over each other."""

    geometry: Geometry = _IDENTITY
    a: Side = _WHOLE_FRAME
    b: Side = _WHOLE_FRAME
    extent: Extent = Extent.WHOLE
    segments: tuple[Segment, ...] = ()
    moments: tuple[Moment, ...] = ()
    sound: Sound = Sound.NONE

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
        )

    def to_json(self) -> str:
        rounded = json.loads(json.dumps(asdict(self)), parse_float=lambda text: round(float(text), 4))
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
                tuple(side.get("tone", ())),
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
        )
