"""Comparing two still pictures: photos, or the frames of videos."""

from dataclasses import dataclass
from statistics import median
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.canvas import Canvas, Layout, matrix
from twinsight.core.matching.differences import Differences, differences
from twinsight.core.matching.evidence import GRID, Cells, rising
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect, Side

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
_INSET = 0.07


@dataclass(frozen=True, slots=True, eq=False)
class Inspection:
    """One or more pairs of pictures on the same canvas."""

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
        return cls(a, b, geometry, canvas, [differences(*pair, canvas.valid, sideways) for pair in drawn])

    @property
    def agreement(self) -> float:
        return median(found.agreement for found in self.found)

    @property
    def lined_up(self) -> bool:
        return self.agreement >= _LINED_UP and self.canvas.shared.area >= _KEPT[1] * self.a.picture.area

    def sides(self) -> tuple[Side, Side]:
        shared = self.canvas.shared, self.geometry.rect(self.canvas.shared) & Rect()
        marked = np.median([found.marked for found in self.found], axis=0).tolist()
        detail = np.mean([found.detail for found in self.found], axis=0)
        pictures, tones = (self.a.picture, self.b.picture), self.found[0].tones
        a, b = map(Side, pictures, shared, marked, (detail / detail.max()).tolist(), tones)
        return a, b

    def framing_doubts(self) -> list[float]:
        """Crops and overlays count a little, so that plain copies come first; too small a shared part,
        a lot.
        """
        sides = self.sides()
        kept = sorted((side.shared.area / side.picture.area for side in sides), reverse=True)
        # One picture that lies wholly inside the other may be small there: on a backdrop, or in a collage.
        least = (_KEPT[0], _INSET) if kept[0] >= 0.9 else _KEPT
        too_little = [
            rising(limit / (share + 1e-6), 1.0, 3) for share, limit in zip(kept, least, strict=True)
        ]
        return [
            *(min(doubt, 60.0) for doubt in too_little),
            6 * (1 - kept[1]),
            8 * sum(side.marked for side in sides) ** 0.5,
        ]

    def picture_doubts(self) -> list[float]:
        support = max(found.support for found in self.found)
        return [
            rising(1 - self.agreement, _DISAGREEMENT),
            foreign_doubt(max(found.foreign for found in self.found)),
            rising(median(sum(found.marked) for found in self.found), _MARKED, 4),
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
