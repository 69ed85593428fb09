"""Measuring two aligned videos: their motion, and a few of their small frames as pictures."""

import math
from dataclasses import dataclass, replace
from statistics import median
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas
from twinsight.core.matching.align.descriptors import Motion
from twinsight.core.matching.align.frame_store import FrameStore
from twinsight.core.matching.align.temporal import Track
from twinsight.core.matching.filters import quantiles
from twinsight.core.matching.measure.pictures import Comparison, Picture
from twinsight.core.matching.network import Measurements, network
from twinsight.core.model.alignment import Difference, Geometry, Rect, Segment, Side
from twinsight.core.signature.rectangle import cut

# Two boxes are one place when they share this much of the larger.
_ONE_PLACE = 0.6
# All aligned samples are searched for a passing change on a canvas of this many pixels.
_SEARCH_PIXELS = 5000


@dataclass(frozen=True, slots=True, eq=False)
class FrameComparisons:
    frames: list[Comparison]
    times: list[tuple[float, float]]

    @classmethod
    def of(cls, a: FrameStore, b: FrameStore, chosen: Track, geometry: Geometry, pixels: int) -> Self | None:
        ours, theirs = (
            [
                Picture(cv2.cvtColor(frame, cv2.COLOR_GRAY2RGB), store.layout.picture)
                for frame in store.frames(which)
            ]
            for store, which in ((a, chosen.rows), (b, chosen.columns))
        )
        frames = [
            seen
            for pair in zip(ours, theirs, strict=True)
            if (seen := Comparison.of(*pair, geometry, pixels))
        ]
        times = list(zip(a.times[chosen.rows].tolist(), b.times[chosen.columns].tolist(), strict=True))
        return cls(frames, times) if frames else None

    @property
    def usual(self) -> Comparison:
        """The frame in which a middling share has changed."""
        return sorted(self.frames, key=lambda seen: seen.values["changed"])[(len(self.frames) - 1) // 2]

    def sides(self) -> tuple[Side, Side]:
        """What is marked must be so in most frames."""
        each = [seen.sides() for seen in self.frames]
        a, b = (
            replace(self.usual.sides()[n], marked=median(sides[n].marked for sides in each)) for n in (0, 1)
        )
        return a, b

    def differences(self) -> tuple[Difference, ...]:
        """What stays in one place, as a logo does, is listed once."""
        found: list[Difference] = []
        for seen, times in zip(self.frames, self.times, strict=True):
            found += [
                new for new in seen.differences(*times) if not any(_one_place(new.a, old.a) for old in found)
            ]
        return tuple(found)

    def measurements(self, motion: Motion, track: Track, segment: Segment, long_enough: bool) -> Measurements:
        """Of the main segment. The photo model's opinion of its frames is one of them."""
        odds = np.array([network("first").odds(seen.measurements) for seen in self.frames])
        pair = {name: median(seen.values[name] for seen in self.frames) for name in self.usual.values}
        changed = np.mean([seen.changed for seen in self.frames], axis=0)
        pair |= {
            "motion_share": motion.share,
            "motion_alike": motion.alike,
            "long_enough": float(long_enough),
            "samples": len(track.rows),
            "speed_change": abs(math.log(segment.speed)),
            "changed_always": float((changed > 0.6).mean()),
            "changed_at_times": float(((changed > 0) & (changed <= 0.6)).mean()),
            **quantiles(track.similarity, {"similar10": 0.1, "similar50": 0.5, "similar90": 0.9}),
            **quantiles(odds[:, 0], {"frames_least": 0, "frames_usual": 0.5, "frames_most": 1}),
        }
        regions = [
            region.measurements | {"lasting": _lasting(region.box, seen, self.frames)}
            for seen in self.frames
            for region in seen.regions[:3]
        ]
        return Measurements(pair, regions)


def most_changed(a: FrameStore, b: FrameStore, track: Track, geometry: Geometry) -> list[tuple[float, float]]:
    """In each half of a track, the times at which one spot differs most, as under a passing caption."""
    canvas = Canvas.over(
        replace(a.layout, picture=Rect()), replace(b.layout, picture=Rect()), geometry, _SEARCH_PIXELS
    )
    peaks = np.zeros(len(track.rows))
    if canvas is not None:
        drawn = zip(canvas.draw_a(a.frames(track.rows)), canvas.draw_b(b.frames(track.columns)), strict=True)
        apart = np.array([cv2.blur(cv2.absdiff(*pair), (3, 3)) for pair in drawn]).reshape(len(peaks), -1)
        # Frames that are a moment apart differ all over, and the close look will find the right one.
        peaks = apart.max(1) - 6 * apart.mean(1)
    chosen = [
        half[peaks[half].argmax()] for half in np.array_split(np.arange(len(peaks)), min(2, len(peaks)))
    ]
    return [(float(a.times[track.rows[n]]), float(b.times[track.columns[n]])) for n in chosen]


def _lasting(box: Rect, seen: Comparison, frames: list[Comparison]) -> float:
    """The share of a region's changed pixels that have changed in the other frames too."""
    own = cut(seen.changed, box)
    others = [cv2.mean(cut(other.changed, box), own)[0] for other in frames if other is not seen]
    return sum(others) / max(1, len(others))


def _one_place(one: Rect, other: Rect) -> bool:
    return (one & other).area >= _ONE_PLACE * max(one.area, other.area)
