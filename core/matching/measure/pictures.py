"""Measuring two still pictures, photos or frames: first small, and then closely if they may be copies."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas, Layout, inverse, warp
from twinsight.core.matching.align.tracking import track_corners
from twinsight.core.matching.align.transforms import geometry_of, onto
from twinsight.core.matching.evidence import GRID, Cells
from twinsight.core.matching.filters import band, blur, box, grey, prefixed, quantiles
from twinsight.core.matching.measure.colour import ToneCurve, colour_measurements
from twinsight.core.matching.measure.regions import Region, changed_pixels, regions_of
from twinsight.core.matching.measure.structure import Structure
from twinsight.core.matching.network import Measurements
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Change, Difference, Geometry, Rect, Side
from twinsight.core.signature.rectangle import cut, is_set_in

# This share of a picture counts as all of it.
_ALL = 0.93
_SMALLEST = 64
# Pictures are lined up when this share of their structure agrees, over this share of each.
_LINED_UP, _LINED_UP_KEPT = 0.6, 0.22
# In the close look, a cell differs from this mismatch on, plus this many times the picture's usual one.
_MISMATCH, _USUAL_MISMATCH = 0.22, 3


class Picture(NamedTuple):
    """RGB pixels of a whole frame, and its real rectangle."""

    pixels: Pixels
    rect: Rect

    @property
    def layout(self) -> Layout:
        return Layout(self.pixels.shape[1], self.pixels.shape[0], self.rect)

    def enlarged(self) -> "Picture":
        """An icon or thumbnail has too few pixels for the filters."""
        scale = _SMALLEST / max(self.pixels.shape[:2])
        if scale <= 1:
            return self
        return Picture(
            cv2.resize(self.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC), self.rect
        )

    @property
    def frame(self) -> Layout:
        return Layout(self.pixels.shape[1], self.pixels.shape[0], Rect())


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    """Two pictures laid over each other wherever their frames overlap: what signing took for a border may
    be the content. `inner` masks both real rectangles on the canvas, and `changed` what differs.
    """

    a: Picture
    b: Picture
    geometry: Geometry
    canvas: Canvas
    inner: Pixels
    changed: Pixels
    structure: Structure
    tone: ToneCurve
    sharper_b: float
    regions: list[Region]
    values: dict[str, float]

    @classmethod
    def of(cls, a: Picture, b: Picture, geometry: Geometry, pixels: int, least: float = 0) -> Self | None:
        """On a canvas of at most so many pixels. None when they overlap in next to nothing, or their
        agreement is under `least`.
        """
        a, b = a.enlarged(), b.enlarged()
        canvas = Canvas.over(a.frame, b.frame, geometry, pixels)
        if canvas is None:
            return None
        drawn = canvas.draw_a(a.pixels[None])[0], canvas.draw_b(b.pixels[None])[0]
        inner = canvas.inside(a.rect, b.rect)
        fine, coarse = _two_scales(grey(drawn[0]), grey(drawn[1]), canvas.valid)
        roughly = coarse.measurements(inner)
        # The share of the structure that is the same in both.
        agreement = roughly["agreeing"] / (roughly["share"] + 1e-3)
        if agreement < least:
            return None
        trusted = cv2.resize((fine.mismatch < 0.3).view(np.uint8), canvas.size)
        sharper_b = math.log(fine.gain / coarse.gain)
        soft = _same_sharpness(*drawn, sharper_b)
        tone = ToneCurve.of(*soft, inner, trusted)
        evened = tone.even(*soft)
        changed = changed_pixels(*evened, tone.noise) & cv2.erode(canvas.valid, box(5, 5), borderValue=0)
        regions = regions_of(changed, *drawn, tone, inner)
        measurements = {
            **_framing(a, b, geometry, canvas, inner),
            **prefixed("fine", fine.measurements(inner)),
            **prefixed("coarse", roughly),
            **colour_measurements(soft, evened, inner, trusted),
            "sharpness_ratio": abs(sharper_b),
            "tone_noise": tone.noise,
            "changed": cv2.mean(changed, canvas.valid)[0],
            "regions": len(regions),
            "agreement": agreement,
        }
        return cls(a, b, geometry, canvas, inner, changed, fine, tone, sharper_b, regions, measurements)

    def closer(self, large_a: Pixels, large_b: Pixels, pixels: int) -> Self:
        """With the measurements and regions of the same two pictures at a larger size."""
        a, b = Picture(large_a, self.a.rect).enlarged(), Picture(large_b, self.b.rect).enlarged()
        canvas = Canvas.over(a.frame, b.frame, self.geometry, pixels) or self.canvas
        drawn_a, drawn_b = canvas.draw_a(a.pixels[None])[0], canvas.draw_b(b.pixels[None])[0]
        grey_a, grey_b = grey(drawn_a), grey(drawn_b)
        # The tracker takes brightness to be constant, so it is given the detail alone.
        detail_a, detail_b = (
            cv2.addWeighted(side, gain, cv2.blur(side, (15, 15)), -gain, 128)
            for side, gain in ((grey_a, self.structure.gain**0.5), (grey_b, self.structure.gain**-0.5))
        )
        correction, strays, bent = track_corners(detail_a, detail_b, canvas.valid, self.geometry.perspective)
        if bent is None:
            drawn_b = warp(drawn_b, correction, canvas.size, border=cv2.BORDER_REPLICATE)
        else:
            drawn_b = cv2.remap(drawn_b, bent, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        fine, coarse = _two_scales(grey_a, grey(drawn_b), canvas.valid)
        measurements = {
            **prefixed("close_fine", fine.measurements(self.inner)),
            **prefixed("close_coarse", coarse.measurements(self.inner)),
            **quantiles(strays, {"stray25": 0.25, "stray50": 0.5, "stray75": 0.75, "stray90": 0.9}),
            "corners": len(strays),
            "close_octave": _octave(canvas),
        }
        changed = fine.mismatch > _MISMATCH + _USUAL_MISMATCH * measurements["close_fine_mismatch50"]
        size = max(changed.shape, self.changed.shape)[::-1]
        masks = (changed.view(np.uint8), self.changed)
        both = cv2.bitwise_or(*(cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST) for mask in masks))
        regions = regions_of(both, drawn_a, drawn_b, self.tone, self.inner)
        measurements |= {"close_regions": len(regions), "close_changed": float(changed.mean())}
        return replace(
            self,
            geometry=canvas.corrected(correction),
            regions=regions,
            values=self.values | measurements,
        )

    @property
    def measurements(self) -> Measurements:
        return Measurements(self.values, [each.measurements for each in self.regions if each.measurements])

    @property
    def lined_up(self) -> bool:
        return bool(
            self.values["agreement"] >= _LINED_UP and self.values["picture_kept_less"] >= _LINED_UP_KEPT
        )

    @property
    def lost(self) -> float:
        """Roughly, the share that is cut or covered."""
        return float(1 - self.values["picture_kept_less"] + math.sqrt(self.values["changed"]))

    def differences(self, a_time: float = 0.0, b_time: float = 0.0) -> list[Difference]:
        to_a = geometry_of(onto(self.canvas.shared))
        places = [(to_a.rect(region.box), region.change) for region in self.regions]
        return [
            Difference(place, self.geometry.bounds(place) & Rect(), change, a_time, b_time)
            for place, change in sorted(places, key=lambda each: (each[0].top, each[0].left))
        ]

    def sides(self) -> tuple[Side, Side]:
        pictures = [self.a.rect, self.b.rect]
        in_a = pictures[0] & self.geometry.inverse().rect(pictures[1])
        in_a = in_a if in_a.area else self.canvas.shared
        shared = [in_a, self.geometry.rect(in_a) & Rect()]
        kept = [part.area / picture.area for part, picture in zip(shared, pictures, strict=True)]
        marked = [
            min(
                1.0, sum(_marks(region, own) for region in self.regions) * self.canvas.shared.area / in_a.area
            )
            for own in (Change.ONLY_A, Change.ONLY_B)
        ]
        for one, other, onto_one in ((0, 1, self.geometry.inverse()), (1, 0, self.geometry)):
            if kept[other] >= _ALL > kept[one]:
                # Beside all of the other picture, what this one has more may be a surround that signing
                # missed.
                frames = grey((self.a, self.b)[one].pixels)[None]
                pictures[one] = (
                    shared[one] if is_set_in(frames, shared[one], pictures[one]) else pictures[one]
                )
            elif kept[other] < _ALL and np.allclose(onto_one.rect(pictures[other]), Rect(), atol=0.02):
                # The other picture fills this frame, so what signing took for a border is a bar laid over it.
                marked[one] = 1 - (1 - marked[one]) * pictures[one].area
                pictures[one], shared[one], shared[other] = Rect(), Rect(), pictures[other]
                break
        details = math.exp(min(0, -self.sharper_b)), math.exp(min(0, self.sharper_b))
        a, b = map(Side, pictures, shared, marked, details)
        return a, b

    def cells(self) -> tuple[Cells, Cells]:
        agrees = self.structure.telling & (self.structure.correlation > 0.8)
        same, changed = (
            cv2.resize(agrees.astype(np.float32), self.canvas.size),
            self.changed.astype(np.float32),
        )
        return _cells(same, changed, self.canvas.to_a), _cells(same, changed, self.canvas.to_b)


def _octave(canvas: Canvas) -> int:
    """Only roughly its size: from the exact one, a model learns the shapes of its training pictures."""
    return round(math.log2(canvas.valid.size) + 0.2)


def _marks(region: Region, own: Change) -> float:
    return region.area * region.measurements.get("in_picture", 0) * (region.change is own)


def _two_scales(a: Pixels, b: Pixels, valid: Pixels) -> tuple[Structure, Structure]:
    return Structure.of(a, b, valid), Structure.of(cv2.pyrDown(a), cv2.pyrDown(b), valid)


def _same_sharpness(a: Pixels, b: Pixels, sharper_b: float) -> tuple[Pixels, Pixels]:
    """Both are softened a little, and the sharper one more."""
    a, b = (
        blur(side, math.sqrt(0.4 + 5 * min(max(more, 0), 1)))
        for side, more in ((a, -sharper_b), (b, sharper_b))
    )
    return a, b


def _framing(a: Picture, b: Picture, geometry: Geometry, canvas: Canvas, inner: Pixels) -> dict[str, float]:
    """How the two lie against each other, and how much of each the other lacks."""
    in_a, overlap = (cv2.mean(mask)[0] * canvas.shared.area for mask in (inner, canvas.valid))
    middle = [(canvas.shared.left + canvas.shared.right) / 2, (canvas.shared.top + canvas.shared.bottom) / 2]
    points = np.array([geometry.point(*point) for point in np.array([[0, 0], [0.01, 0], [0, 0.01]]) + middle])
    linear = (points[1:] - points[0]).T / 0.01
    stretch = abs(np.linalg.det(linear))
    linear *= np.divide.outer(b.pixels.shape[1::-1], a.pixels.shape[1::-1])
    scales, (across, down) = np.linalg.svd(linear, compute_uv=False), np.degrees(np.arctan2(*linear[::-1]))
    lost = [
        _lost_structure(side, part) for side, part in ((a, canvas.shared), (b, geometry.rect(canvas.shared)))
    ]
    found = {
        "squeeze": math.log(scales[0] / (scales[1] + 1e-9)),
        "tilt": abs((across + 45) % 90 - 45),
        "shear": abs((across - down) % 180 - 90),
        "perspective": math.hypot(geometry.px, geometry.py),
        "turned": float(geometry.mirrored or geometry.quarter_turns > 0),
        "moved": max(math.dist(geometry.point(x, y), (x, y)) for x in (0, 1) for y in (0, 1)),
        "inner": in_a / (overlap + 1e-6),
        "canvas_octave": _octave(canvas),
    }
    for name, values in (
        ("picture_kept", (in_a / a.rect.area, in_a * stretch / b.rect.area)),
        ("frame_kept", (overlap, overlap * stretch)),
        ("structure_lost", lost),
    ):
        found[f"{name}_less"], found[f"{name}_more"] = sorted(values)
    return found


def _lost_structure(picture: Picture, shared: Rect) -> float:
    """The share of a frame's structure that lies beyond the other frame."""
    if shared.area > 0.99 and (shared & Rect()).area > 0.99:
        return 0.0
    busy = (np.abs(band(cv2.pyrDown(grey(picture.pixels)))) > 2).view(np.uint8)
    return 1 - (cv2.countNonZero(cut(busy, shared & Rect())) + 1) / (cv2.countNonZero(busy) + 1)


def _cells(same: Pixels, changed: Pixels, to_frame: Pixels) -> Cells:
    fine = 8 * GRID
    from_fine = inverse(np.diag([fine, fine, 1]) @ to_frame)
    same, changed = (
        cv2.resize(warp(part, from_fine, (fine, fine)), (GRID, GRID), interpolation=cv2.INTER_AREA)
        for part in (same, changed)
    )
    masks = (same > 0.2) & (changed < 0.02), changed > 0.1
    return Cells(*(int.from_bytes(np.packbits(mask).tobytes()) for mask in masks))
