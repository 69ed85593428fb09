"""A threshold and its evidence, as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from twinsight.core.exchange import writing
from twinsight.core.exchange.escaping import path_text
from twinsight.core.library import labels, pairs, tally
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import bars
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import Measure, Verdict
from twinsight.core.tuning.strata import Shares
from twinsight.core.tuning.study import RECALL_NOTE, Study

_WIDTH, _HEIGHT, _LEFT, _TOP = 840, 180, 44, 30
_MISJUDGED_SHOWN = 200
_VERDICT_NAMES = {Verdict.DUPLICATE: "Confirmed", Verdict.DISTINCT: "Rejected", Verdict.UNSURE: "Unsure"}


def write(library: Library, target: Path, studied: Sequence[tuple[Study, float]], precision: float) -> None:
    """One section for each study, at its threshold."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise TwinsightError(f"A report is a web page: end the name {target.name} with .html.")
    page = Template(
        (files("twinsight.core.exchange") / "report.html").read_text(encoding="utf-8")
    ).substitute(
        library=escape(path_text(Path(library.path.name))),
        time=f"{labels.now():%Y-%m-%d %H:%M} UTC",
        sections="\n".join(_section(library, study, value, precision) for study, value in studied),
        recall_note=RECALL_NOTE,
    )
    with writing.staged(target.resolve()) as stage:
        stage.write_text(page, encoding="utf-8")


def _section(library: Library, study: Study, threshold: float, precision: float) -> str:
    scale, caveat = study.scale, study.at(threshold).caveat
    named = {"Chosen": threshold} | {
        a.describe(precision): v for a, v in study.suggestions(precision).items()
    }
    rows = [
        (name, f"{value:g}", f"{at.within:,}", at.precision or "", at.recall or "", at.f1 or "")
        for name, value in named.items()
        if value is not None and (at := study.at(value))
    ]
    counts = (f"{study.distribution.within(scale.limit, v):,} {n.lower()}" for v, n in _VERDICT_NAMES.items())
    complete = f" The search is complete to {study.survey.complete_to:g}." * (scale.measure is Measure.DHASH)
    parts = [
        f"<h2>{scale.kind.capitalize()}s: <code>{scale.measure}</code> at most {threshold:g}</h2>",
        f"<p>{study.distribution.within(scale.limit):,} candidate pairs: {', '.join(counts)}.{complete}</p>",
        f"<p><strong>{escape(caveat)}</strong></p>" if caveat else "",
        _table(("", "Threshold", "Pairs within", "Precision", "Recall", "F1"), rows),
        f"<h3>Pairs by distance</h3>{_histogram(study, threshold)}",
        "" if study.lacking else f"<h3>Precision and recall</h3>{_curves(study, threshold)}",
    ]
    if wrong := tally.misjudged(library, scale.kind, scale.measure, threshold):
        listed = [
            (
                f"{getattr(pair, scale.measure):g}",
                _VERDICT_NAMES[pair.label.verdict],
                *map(path_text, pair.paths),
            )
            for pair in pairs.load(library, wrong[:_MISJUDGED_SHOWN])
            if pair.label
        ]
        parts.append(f"<h3>Labelled pairs that it gets wrong ({len(listed):,} of {len(wrong):,} shown)</h3>")
        parts.append(_table(("Distance", "Label", "A", "B"), listed, "pairs"))
    return "\n".join(parts)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], style: str = "") -> str:
    def line(cells: Sequence[object], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    return f"<table class='{style}'>{line(header, 'th')}{''.join(line(row, 'td') for row in rows)}</table>"


def _histogram(study: Study, threshold: float) -> str:
    counted, last = study.distribution, len(study.scale.values) - 1
    size = max(last // 100, 1) if last % 100 == 0 else max(last // 128, 1)
    total, width = bars(counted.total, size), _WIDTH * size / last
    top, shapes = np.log1p(max(total.max(), 10)), []
    bar_ends, below = np.arange(len(total)) * size / last, np.zeros(len(total))
    layers = [*counted.labelled.items(), ("unlabelled", counted.unlabelled)]
    for style, counts in layers:
        heights = np.log1p(total) / top * bars(counts, size) / np.maximum(total, 1)
        below += heights
        shapes += [
            f"<rect class='{style}' x='{_x(end) - width:.1f}' y='{_y(upper):.1f}' width='{width - 1:.1f}'"
            f" height='{height * _HEIGHT:.1f}'/>"
            for end, upper, height in zip(bar_ends, below, heights, strict=True)
            if height
        ]
    random = bars(study.survey.random_pairs.counts, size)
    outline = _points(bar_ends - size / last / 2, random / max(random.max(), 1))
    shapes.append(f"<polyline class='random' points='{outline}'/>")
    levels = {f"{10**n:,}": np.log1p(10**n) / top for n in range(len(str(max(total.max(), 10))))}
    legend = {v.value: f"■ {name}" for v, name in _VERDICT_NAMES.items()}
    return _chart(
        study, threshold, levels, shapes, legend | {"unlabelled": "■ Unlabelled", "": "··· Random pairs"}
    )


def _curves(study: Study, threshold: float) -> str:
    shapes = []
    for style, curve in (("precision", study.precision), ("recall", study.recall)):
        known = ~np.isnan(curve.value) & (study.scale.values <= study.survey.complete_to)
        xs = study.scale.values[known] / study.scale.limit
        band = f"{_points(xs, curve.low[known])} {_points(xs[::-1], curve.high[known][::-1])}"
        shapes.append(f"<polygon class='{style}' points='{band}'/>")
        shapes.append(f"<polyline class='{style}' points='{_points(xs, curve.value[known])}'/>")
    levels = {f"{share:.0%}": share for share in (0.0, 0.5, 1.0)}
    return _chart(study, threshold, levels, shapes, {"precision": "— Precision", "recall": "- - Recall"})


def _chart(
    study: Study, threshold: float, levels: dict[str, float], shapes: list[str], legend: dict[str, str]
) -> str:
    limit = study.scale.limit
    grid = [
        f"<line x1='{_LEFT}' x2='{_x(1)}' y1='{_y(at):.1f}' y2='{_y(at):.1f}'/>"
        f"<text x='{_LEFT - 4}' y='{_y(at) + 4:.1f}' text-anchor='end'>{name}</text>"
        for name, at in levels.items()
    ]
    ticks = [
        f"<text x='{_x(value / limit):.1f}' y='{_y(0) + 16}' text-anchor='middle'>{value}</text>"
        for value in range(0, limit + 1, limit // (10 if limit % 10 == 0 else 8))
    ]
    names = "".join(f"<tspan class='{style}' dx='14'>{text}</tspan>" for style, text in legend.items())
    x = f"{_x(threshold / limit):.1f}"
    shapes = [
        *grid,
        *shapes,
        *ticks,
        f"<line class='threshold' x1='{x}' x2='{x}' y1='{_y(0)}' y2='{_y(1)}'/>",
        f"<text x='{_LEFT}' y='14'>{names}</text>",
    ]
    return f"<svg role='img' viewBox='0 0 {_x(1) + 16} {_y(0) + 22}'>{''.join(shapes)}</svg>"


def _x(share: float) -> float:
    return _LEFT + 16 + share * _WIDTH


def _y(share: float) -> float:
    return _TOP + (1 - share) * _HEIGHT


def _points(xs: Shares, ys: Shares) -> str:
    return " ".join(f"{_x(x):.1f},{_y(y):.1f}" for x, y in zip(xs, ys, strict=True))
