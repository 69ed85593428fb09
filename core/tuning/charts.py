"""The threshold's charts as SVG, which the window and the report both show.

Not pyqtgraph: importing it and making a first plot takes 200 ms, and Review's histogram is on the first
screen of a window that opens in 700 ms. It also could not draw the report, which is written without Qt.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twinsight.core.library.distribution import Counts, Distribution, Scale, bars
from twinsight.core.model.arrays import Array
from twinsight.core.tuning.estimates import Curve

# Narrower bars show more of the shape, until they are too thin to tell their verdicts apart.
NARROWEST_BAR = 6
LABEL_HEIGHT, LABEL_WIDTH = 18, 40
# The least height of a verdict's part of a bar, so that one label among thousands of pairs still shows.
THINNEST_LAYER = 3
# `$name` is a colour, which the window or the report fills in.
_FILLS = {"Confirmed": "$good", "Rejected": "$bad", "Unsure": "$doubt", "Unlabelled": "$faint"}
_LINES = {
    "Precision": "stroke:$accent;stroke-width:2",
    "Recall": "stroke:$text;stroke-width:1.6;stroke-dasharray:6 3",
    "Wrongly matched": "stroke:$bad;stroke-width:1.6;stroke-dasharray:8 2 2 2",
    "Random pairs": "stroke:$text;stroke-width:1.3;stroke-dasharray:2 2",
    "grid": "stroke:$line;stroke-width:1",
    "limit": "stroke:$muted;stroke-width:1;stroke-dasharray:4 3",
}
# Stripes and dots across a bar, as a share of its width, so that colour is not a verdict's only sign.
_STRIPES = {"$bad": 1.0, "$doubt": 0.3}
HISTOGRAM_KEYS = (*_FILLS, "Random pairs")


@dataclass(frozen=True)
class Axis:
    """A plot's place in pixels. A value lies at its bar's right edge, so all to its left is within it."""

    scale: Scale
    left: float
    top: float
    width: float
    height: float

    @cached_property
    def steps_per_bar(self) -> int:
        last = len(self.scale.values) - 1
        sizes = [size for size in range(1, last + 1) if last % size == 0]
        return next((n for n in sizes if self.width / (last // n + 1) >= NARROWEST_BAR), last)

    @cached_property
    def bar_width(self) -> float:
        return self.width / ((len(self.scale.values) - 1) // self.steps_per_bar + 1)

    def x(self, value: float) -> float:
        return self.left + self.bar_width + value / self.scale.limit * (self.width - self.bar_width)

    def y(self, share: float) -> float:
        return self.top + (1 - share) * self.height

    def value(self, x: float) -> float:
        """The nearest threshold that can be set."""
        return self.scale.snap((x - self.x(0)) / max(self.width - self.bar_width, 1) * self.scale.limit)


def svg(width: float, height: float, shapes: Iterable[str], font: str = "") -> str:
    size = f"viewBox='0 0 {width:g} {height:g}' font-size='11' font-family='{font or 'inherit'}'"
    return f"<svg role='img' {size}>{''.join(shapes)}</svg>"


def histogram(
    axis: Axis, counted: Distribution, random: Counts | None, complete_to: float | None, levels: bool = True
) -> Iterator[str]:
    """Bar heights are logarithmic, and each bar is shared out among its verdicts."""
    table = np.column_stack(
        [bars(c, axis.steps_per_bar) for c in (counted.total, *counted.labelled.values())]
    )
    top = math.log1p(most := max(int(table.max()), 10))
    names = {f"{10 ** (n % 3)}{('', 'k', 'M', 'G')[n // 3]}": 10**n for n in range(len(str(most)) * levels)}
    yield from _frame(axis, {name: math.log1p(count) / top for name, count in names.items()})
    for n, (total, *labelled) in enumerate(table.tolist()):
        left, right = (round(axis.left + edge * axis.bar_width) for edge in (n, n + 1))
        height, base = round(math.log1p(total) / top * axis.height), axis.y(0)
        yield _box(left, base - height, right - left - 1, height, _FILLS["Unlabelled"]) if total else ""
        for fill, count in zip(_FILLS.values(), labelled, strict=False):
            if count:
                base -= (layer := max(height * count / total, THINNEST_LAYER))
                yield _box(left, base, right - left - 1, layer, fill)
    if complete_to is not None and complete_to < axis.scale.limit:
        x = axis.x(complete_to)
        yield _box(x, axis.top, axis.left + axis.width - x, axis.height, "$panel;fill-opacity:.5")
        yield _line([(x, axis.y(0)), (x, axis.y(1))], "limit")
    if random is not None and random.any():
        shares = enumerate((counts := bars(random, axis.steps_per_bar)) / counts.max())
        yield _line([(axis.left + (n + 0.5) * axis.bar_width, axis.y(s)) for n, s in shares], "Random pairs")


def curves(axis: Axis, named: Mapping[str, Curve], complete_to: float) -> Iterator[str]:
    """Shares against the threshold, each in a band that shows its interval."""
    yield from _frame(axis, {f"{share:.0%}": share for share in (0, 0.5, 1)})
    for name, curve in named.items():
        end = axis.scale.limit if name == "Wrongly matched" else complete_to  # It needs no listed pairs.
        steps = np.flatnonzero(~np.isnan(curve.value) & (axis.scale.values <= end))
        steps = steps[:: -max(axis.steps_per_bar // 2, 1)]
        value, low, high = (_trace(axis, steps, shares) for shares in (curve.value, curve.low, curve.high))
        colour = _LINES[name].partition(";")[0].removeprefix("stroke:")
        yield f"<polygon points='{_points(low + high[::-1])}' style='fill:{colour};fill-opacity:.18'/>"
        yield _line(value, name)


def marker(axis: Axis, threshold: float) -> str:
    return _line([(axis.x(threshold), axis.y(0)), (axis.x(threshold), axis.y(1))], "Precision")


def legend(names: Iterable[str], right: float, y: float) -> Iterator[str]:
    for name in reversed(list(names)):
        right -= 6 * len(name) + 30
        yield _box(right, y - 5, 16, 10, _FILLS[name]) if name in _FILLS else ""
        yield _line([(right, y), (right + 16, y)], name) if name in _LINES else ""
        yield _text(right + 20, y + 4, name, "start")


def _frame(axis: Axis, levels: Mapping[str, float]) -> Iterator[str]:
    for name, share in ({"": 0.0} | dict(levels)).items():
        yield _line([(axis.left, axis.y(share)), (axis.left + axis.width, axis.y(share))], "grid")
        yield _text(axis.left - 6, axis.y(share) + 4, name, "end")
    limit = axis.scale.limit
    parts = next((n for n in (10, 8, 5, 4) if limit % n == 0 and axis.width / n >= LABEL_WIDTH), 2)
    for value in range(0, limit + 1, limit // parts):
        yield _text(axis.x(value), axis.y(0) + 13, str(value), "middle")


def _trace(axis: Axis, steps: Array, shares: Array) -> list[tuple[float, float]]:
    return [(axis.x(axis.scale.values[n]), axis.y(shares[n])) for n in steps]


def _points(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _line(points: Iterable[tuple[float, float]], name: str) -> str:
    return f"<polyline points='{_points(points)}' style='fill:none;{_LINES[name]}'/>"


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    box = f"<rect x='{x:.1f}' y='{y:.1f}' width='{width:.1f}' height='{height:.1f}' style='fill:{fill}'/>"
    if fill not in _STRIPES:
        return box
    style = f"stroke:$panel;stroke-width:{width * _STRIPES[fill]:.1f};stroke-dasharray:1 3"
    return f"{box}<path d='M{x + width / 2:.1f} {round(y) + 2}V{y + height:.1f}' style='{style}'/>"


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f"<text x='{x:.1f}' y='{y:.1f}' text-anchor='{anchor}' style='fill:$muted'>{text}</text>"
