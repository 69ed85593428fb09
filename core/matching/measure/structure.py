"""Where two aligned grey pictures have the same structure: local correlation of band-passed pixels."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.filters import box, middle, quantiles
from twinsight.core.media.frames import Pixels

# Correlation is taken over two by two cells of this many pixels a side: about one letter of small print.
CELL = 4
# Structure weaker than this many grey levels, or this share of the picture's strong structure, is noise.
_NOISE, _NOISE_SHARE = 1.0, 0.12
# One side alone has structure where its energy is this many times the other's.
_ONE_SIDED = 5


@dataclass(frozen=True, slots=True, eq=False)
class Structure:
    """Maps with a value for each cell. `a` and `b` are energies, evened out by `gain`, B's contrast over A's.

    `mismatch` is 0 where both show the same or nothing, and about 1 where they are unrelated.
    """

    a: Pixels
    b: Pixels
    correlation: Pixels
    mismatch: Pixels
    valid: Pixels
    gain: float
    noise: float
    strong: float

    @classmethod
    def of(cls, a: Pixels, b: Pixels, valid: Pixels) -> Self:
        size = max(1, a.shape[1] // CELL), max(1, a.shape[0] // CELL)
        a, b = (_band(side[: size[1] * CELL, : size[0] * CELL]) for side in (a, b))
        aa, bb, ab = (
            cv2.blur(cv2.resize(x * y, size, interpolation=cv2.INTER_AREA), (2, 2))
            for x, y in ((a, a), (b, b), (a, b))
        )
        # A mere gradient looks like structure where it is cut off, so the rim does not count.
        cells = cv2.resize(valid, size, interpolation=cv2.INTER_NEAREST)
        inside = cv2.erode(cells, box(3, 3), borderValue=0) > 0
        inside[1:, 1:] &= inside[:-1, :-1]
        aa, bb = np.maximum(aa, 0) + 1e-3, np.maximum(bb, 0) + 1e-3
        both = np.sqrt(aa * bb)
        correlation = ab / both
        agreed = inside & (correlation > 0.7) & (both > max(_NOISE**2, float(both.mean()) / 2))
        gain = middle(bb[agreed] / aa[agreed]) ** 0.5 if agreed.any() else 1.0
        aa, bb = aa * gain, bb / gain
        strong = quantiles(both[agreed], {"": 0.75})[""] + _NOISE**2
        noise = max(_NOISE**2, _NOISE_SHARE**2 * strong)
        mismatch = inside * (aa + bb - 2 * ab) / (aa + bb + 4 * noise)
        return cls(aa, bb, correlation, mismatch, inside, gain, noise, strong)

    @property
    def telling(self) -> Pixels:
        """Where either has structure."""
        return self.valid & (np.maximum(self.a, self.b) > self.noise)

    def measurements(self, picture: Pixels) -> dict[str, float]:
        """`picture` is the mask of both files' real rectangles, at any size."""
        inner = cv2.resize(picture, self.a.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
        telling, cells = self.telling, max(1, _count(self.valid))
        a, b, correlation, mismatch, inner = (
            part[telling] for part in (self.a, self.b, self.correlation, self.mismatch, inner)
        )
        weaker, stronger = np.minimum(a, b), np.maximum(a, b)
        differs, one_sided = correlation < 0.6, stronger > _ONE_SIDED * weaker
        found: dict[str, float] = {
            "share": len(a) / cells,
            "agreeing": _count(correlation > 0.8) / cells,
            "contrast": self.strong,
            "gain": abs(np.log(self.gain)),
            **quantiles(correlation[weaker > self.noise], {"ncc2": 0.02, "ncc10": 0.1, "ncc30": 0.3}),
            **quantiles(correlation[weaker > self.noise], {"ncc50": 0.5, "ncc90": 0.9}),
            **quantiles(correlation[weaker > self.strong / 3], {"bold_ncc2": 0.02, "bold_ncc20": 0.2}),
            **quantiles(mismatch, {"mismatch50": 0.5, "mismatch90": 0.9, "mismatch99": 0.99, "worst": 1}),
            **quantiles(mismatch[weaker > self.strong / 4], {"worst_bold": 1}),
            **quantiles(np.abs(np.log(a / b))[~differs], {"gain_spread": 0.75}),
        }
        found["worst_over_usual"] = found["worst"] / (found["mismatch90"] + 0.02)
        bold = stronger > self.strong / 2
        for name, where in (("", inner), ("bold_", inner & bold), ("surround_", ~inner)):
            own = [_count(where & differs & one_sided & side) for side in (a > b, b > a)]
            found[f"{name}conflict"] = _count(where & differs & ~one_sided) / max(1, len(a))
            found[f"{name}own_less"], found[f"{name}own_more"] = (n / max(1, len(a)) for n in sorted(own))
        return found


def _band(grey: Pixels) -> Pixels:
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (3, 3), 0)
    return cv2.subtract(smooth, cv2.blur(smooth, (7, 7)))


def _count(mask: Pixels) -> int:
    return int(np.count_nonzero(mask))
