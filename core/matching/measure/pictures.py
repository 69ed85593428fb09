"""Comparing two still pictures: photos, or the frames of videos."""

from dataclasses import dataclass
from statistics import median
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas, Layout
from twinsight.core.matching.align.transforms import matrix
from twinsight.core.matching.evidence import GRID, Cells, rising
from twinsight.core.matching.filters import grey
from twinsight.core.matching.measure.differences import Differences, differences
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect, Side
from twinsight.core.signature.rectangle import is_set_in

# Each of these is where a copy ends: the share of structure that differs, the share of the picture that
# shows something else, and the least share of it that has structure in common.
_DISAGREEMENT = 0.4
_FOREIGN = 0.003
_SUPPORT = 0.02
# Overlays cannot be more of the picture than this.
_MARKED = 0.65
_LINED_UP = 0.75
# A copy keeps at least this share of the one picture, and of the other: an upright crop of a wide frame.
_KEPT = 0.45, 0.22
# An inset may be a smaller share, if it has pixels enough not to fit by chance.
_INSET, _INSET_PIXELS = 0.07, 2000
_ALL = 0.93


@dataclass(frozen=True, slots=True, eq=False)
class Inspection:
    """One or more pairs of pictures on the same canvas."""

    frames: tuple[Pixels, Pixels]
    a: Layout
    b: Layout
    geometry: Geometry
    canvas: Canvas
    found: list[Differences]

    @classmethod
    def of(
        cls, frames_a: Pixels, frames_b: Pixels, a: Layout, b: Layout, geometry: Geometry, pixels: int
    ) -> Self | None:
        canvas = Canvas.over(a, b, geometry, pixels)
        if canvas is None:
            return None
        sideways = geometry.quarter_turns % 2 == 1
        drawn = zip(canvas.draw_a(frames_a), canvas.draw_b(frames_b), strict=True)
        return cls(
            (frames_a, frames_b),
            a,
            b,
            geometry,
            canvas,
            [differences(*pair, canvas.valid, sideways) for pair in drawn],
        )

    @property
    def agreement(self) -> float:
        return median(found.agreement for found in self.found)

    @property
    def lined_up(self) -> bool:
        return self.agreement >= _LINED_UP and self.canvas.shared.area >= _KEPT[1] * self.a.picture.area

    @property
    def _shared(self) -> tuple[Rect, Rect]:
        return self.canvas.shared, self.geometry.rect(self.canvas.shared) & Rect()

    @property
    def _kept(self) -> list[float]:
        return [
            shared.area / side.picture.area
            for shared, side in zip(self._shared, (self.a, self.b), strict=True)
        ]

    def sides(self) -> tuple[Side, Side]:
        pictures, shared = [self.a.picture, self.b.picture], list(self._shared)
        marked = np.median([found.marked for found in self.found], axis=0).tolist()
        for one, other, onto_one in ((0, 1, self.geometry.inverse()), (1, 0, self.geometry)):
            if self._kept[other] >= _ALL > self._kept[one]:
                # Beside all of the other picture, what this one has more may be a surround that signing
                # missed.
                frames = np.array([grey(frame) for frame in self.frames[one]])
                pictures[one] = (
                    shared[one] if is_set_in(frames, shared[one], pictures[one]) else pictures[one]
                )
            elif self._kept[other] < _ALL and np.allclose(onto_one.rect(pictures[other]), Rect(), atol=0.02):
                # The other picture fills this frame, so what signing took for a border is a bar laid over it.
                marked[one] = 1 - (1 - marked[one]) * pictures[one].area
                pictures[one], shared[one], shared[other] = Rect(), Rect(), pictures[other]
                break
        detail = np.mean([found.detail for found in self.found], axis=0)
        a, b = map(Side, pictures, shared, marked, (detail / detail.max()).tolist(), self.found[0].tones)
        return a, b

    def framing_doubts(self) -> list[float]:
        """Crops and overlays count a little, so that plain copies come first.

        A small shared part counts a lot.
        """
        kept = sorted(self._kept, reverse=True)
        # One picture that lies wholly inside the other may be small there: on a backdrop, or in a collage.
        least = (_KEPT[0], _INSET) if kept[0] >= _ALL and self.canvas.valid.size >= _INSET_PIXELS else _KEPT
        too_little = [
            rising((limit / (share + 1e-6)) ** 3 - limit**3, 1 - limit**3)
            for share, limit in zip(kept, least, strict=True)
        ]
        return [*(min(doubt, 60.0) for doubt in too_little), 6 * (1 - kept[1]), 8 * self._marked**0.5]

    @property
    def _marked(self) -> float:
        return median(sum(found.marked) for found in self.found)

    def picture_doubts(self) -> list[float]:
        support = max(found.support for found in self.found)
        return [
            rising(1 - self.agreement, _DISAGREEMENT),
            foreign_doubt(max(found.foreign for found in self.found)),
            rising(self._marked, _MARKED, 4),
            min(60.0, rising(_SUPPORT / (support + 1e-6), 1.0)),
        ]

    def cells(self) -> tuple[Cells, Cells]:
        same = np.mean([found.same for found in self.found], axis=0)
        changed = np.array([found.changed for found in self.found], np.float32).mean(0)
        a, b = (
            _cells(same, changed, to_frame)
            for to_frame in (self.canvas.to_a, matrix(self.geometry) @ self.canvas.to_a)
        )
        return a, b


def foreign_doubt(share: float) -> float:
    return rising(share, _FOREIGN, 0.7) if share < _FOREIGN else rising(share, _FOREIGN, 0.3)


def _cells(same: Pixels, changed: Pixels, to_frame: Pixels) -> Cells:
    fine = 8 * GRID
    to_fine = (np.diag([fine, fine, 1]) @ to_frame)[:2]
    same, changed = (
        cv2.resize(cv2.warpAffine(part, to_fine, (fine, fine)), (GRID, GRID), interpolation=cv2.INTER_AREA)
        for part in (same, changed)
    )
    masks = (same > 0.2) & (changed < 0.02), changed > 0.1
    return Cells(*(int.from_bytes(np.packbits(mask).tobytes()) for mask in masks))
