"""The command that shows what a threshold does, and sets it."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from twinsight.core.cli.options import PATH, OneOf, library_option, open_library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure
from twinsight.core.model.tuning import DEFAULT_PRECISION, Aim, Production

if TYPE_CHECKING:
    from twinsight.core.tuning.false_matches import Forecast
    from twinsight.core.tuning.study import Study

_MEDIA = (Kind.VIDEO, Kind.PHOTO)


@click.command
@click.option(
    "--kind", type=OneOf(Kind), metavar="[video|photo]", help="Default: each that the library holds."
)
@click.option("--measure", type=OneOf(Measure), help="Default: the one in use.")
@click.option(
    "--set",
    "value",
    metavar="VALUE",
    help="Use this measure and threshold: a number, valley, best-f1, precision or production.",
)
@click.option(
    "--precision",
    type=click.FloatRange(0, 1),
    default=DEFAULT_PRECISION,
    show_default=True,
    metavar="SHARE",
    help="The precision to suggest a threshold for.",
)
@click.option(
    "--production-size",
    default=Production().size,
    show_default=True,
    metavar="FILES",
    help="How many files a new one will be checked against.",
)
@click.option(
    "--false-share",
    default=Production().share,
    show_default=True,
    metavar="SHARE",
    help="The share of new files that may be wrongly matched there.",
)
@click.option("--report", type=PATH, metavar="FILE", help="Also write an HTML report.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each kind.")
@library_option
def threshold(
    kind: Kind | None,
    measure: Measure | None,
    value: str | None,
    precision: float,
    production_size: int,
    false_share: float,
    report: Path | None,
    as_json: bool,
    library: Path | None,
) -> None:
    """Show a threshold's precision, recall and false matches at scale, or set it."""
    from twinsight.core.exchange import report as reports
    from twinsight.core.library import lookup

    if math.isnan(precision):
        raise click.BadParameter("It is not a number.", param_hint="--precision")
    if kind and kind not in _MEDIA:
        raise TwinsightError("Listings follow the threshold of photos. Use --kind photo.")
    production = Production(production_size, false_share)
    with open_library(library) as opened:
        held = [each for each in _MEDIA if lookup.holds(opened.database, each)]
        kinds = [kind] if kind else held or list(_MEDIA)
        if value is not None:
            if len(kinds) > 1:
                raise TwinsightError(
                    "Videos and photos have separate thresholds. Add --kind video or --kind photo."
                )
            opened.set_threshold(kinds[0], value, measure, precision, production_size, false_share)
        studied = [opened.threshold(each, measure) for each in kinds]
        for each, one in zip(kinds, studied, strict=True):
            forecast = opened.false_matches(each, measure, production_size, false_share)
            print((_json if as_json else _text)(one.study, forecast, one.value, precision, one.in_use))
        if report:
            reports.write(
                opened.database, report, [(one.study, one.value) for one in studied], precision, production
            )


def _text(study: "Study", forecast: "Forecast", value: float, precision: float, in_use: bool) -> str:
    from twinsight.core.tuning.study import RECALL_NOTE

    scale, at = study.scale, study.at(value)
    rows: dict[str, object] = {
        "Pairs within": f"{at.within:,} of {study.distribution.within(scale.limit):,} candidates",
        "Search complete to": f"{study.survey.complete_to:g}" if scale.measure is Measure.DHASH else None,
        "Labels": f"{study.labels:,}",
        "It gets wrong": f"{at.rejected_within:,} rejected within, {at.confirmed_beyond:,} confirmed beyond",
        "Precision": at.precision,
        "Recall": at.recall,
        "F1": at.f1,
    }
    for aim, suggested in study.suggestions(precision).items():
        rows[aim.describe(precision)] = "none" if suggested is None else f"{suggested:g}"
    if cost := forecast.at(value):
        (share, interval), basis = cost.describe_share(), f", {cost.basis}" * bool(cost.basis)
        interval = f" ({interval})" * bool(interval)
        rows["False-match rate"] = f"{cost.describe_rate()}{basis}"
        rows["New files wrongly matched"] = f"{share}{interval} among {forecast.production.size:,} files"
        rows[forecast.production.describe()] = "none" if forecast.loosest is None else f"{forecast.loosest:g}"
    lines = [f"  {name + ' ':<34}{figure}" for name, figure in rows.items() if figure is not None]
    state = "in use" if in_use else "not in use"
    heading = f"{scale.kind.capitalize()}s: {scale.measure} at most {value:g} ({state})"
    return "\n".join([heading, *lines, f"  {at.caveat or f'Ranges are 90% intervals. {RECALL_NOTE}'}"])


def _json(study: "Study", forecast: "Forecast", value: float, precision: float, in_use: bool) -> str:
    figures, cost = study.at(value), forecast.at(value)
    estimates = {"precision": figures.precision, "recall": figures.recall, "f1": figures.f1}
    return json.dumps(
        {
            "kind": study.scale.kind,
            "measure": study.scale.measure,
            "threshold": value,
            "in_use": in_use,
            "complete_to": study.survey.complete_to,
            "within": figures.within,
            "labels": study.labels,
            "rejected_within": figures.rejected_within,
            "confirmed_beyond": figures.confirmed_beyond,
            **{name: estimate._asdict() if estimate else None for name, estimate in estimates.items()},
            "caveat": figures.caveat,
            "suggestions": study.suggestions(precision) | {Aim.PRODUCTION: forecast.loosest},
            "production_size": forecast.production.size,
            "false_share": forecast.production.share,
            "false_match_rate": cost and cost.rate._asdict(),
            "wrongly_matched": cost and cost.wrongly_matched._asdict(),
            "extrapolated": cost and cost.extrapolated,
            "only_bounded": cost and cost.only_bounded,
        }
    )
