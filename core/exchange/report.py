"""A threshold and its evidence, as one HTML file that needs nothing else."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from twinsight.core.exchange import writing
from twinsight.core.exchange.escaping import path_text
from twinsight.core.library import labels, pairs, tally
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import Measure, Verdict
from twinsight.core.model.tuning import Production
from twinsight.core.tuning import charts, false_matches
from twinsight.core.tuning.charts import Axis
from twinsight.core.tuning.study import RECALL_NOTE, Study

_MISJUDGED_SHOWN = 200
_VERDICT_NAMES = {Verdict.DUPLICATE: "Confirmed", Verdict.DISTINCT: "Rejected", Verdict.UNSURE: "Unsure"}


def write(
    library: Library,
    target: Path,
    studied: Sequence[tuple[Study, float]],
    precision: float,
    production: Production,
) -> None:
    """One section for each study, at its threshold."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise TwinsightError(f"A report is a web page: end the name {target.name} with .html.")
    page = Template(
        (files("twinsight.core.exchange") / "report.html").read_text(encoding="utf-8")
    ).substitute(
        library=escape(path_text(Path(library.path.name))),
        time=f"{labels.now():%Y-%m-%d %H:%M} UTC",
        sections="\n".join(
            _section(library, study, value, precision, production) for study, value in studied
        ),
        recall_note=RECALL_NOTE,
    )
    with writing.staged(target.resolve()) as stage:
        stage.write_text(page, encoding="utf-8")


def _section(
    library: Library, study: Study, threshold: float, precision: float, production: Production
) -> str:
    scale, caveat = study.scale, study.at(threshold).caveat
    named: dict[str, float | None] = {"Chosen": threshold} | {
        a.describe(precision): v for a, v in study.suggestions(precision).items()
    }
    forecast = false_matches.forecast(false_matches.find(library, scale), scale, production)
    named[production.describe()] = forecast.loosest
    rows = [
        (name, f"{value:g}", f"{at.within:,}", at.precision or "", at.recall or "", at.f1 or "")
        for name, value in named.items()
        if value is not None and (at := study.at(value))
    ]
    counts = (f"{study.distribution.within(scale.limit, v):,} {n.lower()}" for v, n in _VERDICT_NAMES.items())
    complete = f" The search is complete to {study.survey.complete_to:g}." * (scale.measure is Measure.DHASH)
    axis, survey = Axis(scale, 44, 30, 840, 180), study.survey
    bars = charts.histogram(axis, study.distribution, survey.random_pairs.counts, survey.complete_to)
    parts = [
        f"<h2>{scale.kind.capitalize()}s: <code>{scale.measure}</code> at most {threshold:g}</h2>",
        f"<p>{study.distribution.within(scale.limit):,} candidate pairs: {', '.join(counts)}.{complete}</p>",
        f"<p><strong>{escape(caveat)}</strong></p>" if caveat else "",
        _table(("", "Threshold", "Pairs within", "Precision", "Recall", "F1"), rows),
        _chart("Pairs by distance", axis, threshold, charts.HISTOGRAM_KEYS, bars),
    ]
    if not study.lacking:
        lines = charts.curves(axis, study.curves, survey.complete_to)
        parts.append(_chart("Precision and recall", axis, threshold, study.curves, lines))
    costs = [
        (name, f"{value:g}", cost.describe_rate(), *cost.describe_share(), cost.basis or "counted")
        for name, value in named.items()
        if value is not None and (cost := forecast.at(value))
    ]
    if costs:
        lines = charts.curves(axis, {"Wrongly matched": forecast.wrongly_matched}, scale.limit)
        title = f"New files wrongly matched among {production.size:,}"
        parts.append(
            _chart(title, axis, threshold, ["Wrongly matched"], lines)
            if forecast.found.enough
            else f"<h3>{title}</h3>"
        )
        parts.append(
            _table(("", "Threshold", "False-match rate of pairs", "New files", "Interval", "Basis"), costs)
        )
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


def _chart(title: str, axis: Axis, threshold: float, keys: Iterable[str], shapes: Iterable[str]) -> str:
    right = axis.left + axis.width
    drawn = [*shapes, charts.marker(axis, threshold), *charts.legend(keys, right, 10)]
    return f"<h3>{title}</h3>" + re.sub(
        r"\$(\w+)", r"var(--\1)", charts.svg(right + 16, axis.y(0) + 22, drawn)
    )
