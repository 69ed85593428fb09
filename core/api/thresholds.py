"""Studying and setting the thresholds."""

from typing import TYPE_CHECKING, NamedTuple

from twinsight.core.api.base import AnyPath, Base, as_path, one_of
from twinsight.core.library import settings
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold
from twinsight.core.model.tuning import DEFAULT_PRECISION, Aim, Production

if TYPE_CHECKING:
    from twinsight.core.tuning.false_matches import Forecast
    from twinsight.core.tuning.study import Study

_USUAL = Production()


class ThresholdStudy(NamedTuple):
    """`study.at(value)` gives the precision and recall of any threshold on the measure."""

    measure: Measure
    value: float
    in_use: bool
    study: "Study"


class Thresholds(Base):
    def threshold(self, kind: str, measure: str | None = None) -> ThresholdStudy:
        """The threshold of "video" or "photo": the one in use, or the one last chosen for a measure."""
        from twinsight.core.tuning import study as studies

        with self._using() as library:
            shown = settings.threshold(library, _kind(kind), one_of(Measure, measure) if measure else None)
            study = studies.study(library, studies.survey(library, _kind(kind), shown.measure))
            return ThresholdStudy(*shown, settings.threshold(library, _kind(kind)) == shown, study)

    def false_matches(
        self,
        kind: str,
        measure: str | None = None,
        production_size: int = _USUAL.size,
        false_share: float = _USUAL.share,
    ) -> "Forecast":
        """What thresholds would cost among so many files: `at(value)` for one, `loosest` for that share."""
        from twinsight.core.library.distribution import Scale
        from twinsight.core.tuning import false_matches

        production = Production(production_size, false_share)
        with self._using() as library:
            used = settings.threshold(library, _kind(kind), one_of(Measure, measure) if measure else None)
            scale = Scale(_kind(kind), used.measure)
            return false_matches.forecast(false_matches.find(library, scale), scale, production)

    def report(
        self,
        file: AnyPath,
        kind: str,
        *kinds: str,
        measure: str | None = None,
        precision: float = DEFAULT_PRECISION,
        production_size: int = _USUAL.size,
        false_share: float = _USUAL.share,
    ) -> None:
        """Write the thresholds of these kinds, and their evidence, as one HTML file."""
        from twinsight.core.exchange import report

        studied = [
            (one.study, one.value) for one in (self.threshold(each, measure) for each in (kind, *kinds))
        ]
        with self._using() as library:
            report.write(library, as_path(file), studied, precision, Production(production_size, false_share))

    def set_threshold(
        self,
        kind: str,
        value: float | str,
        measure: str | None = None,
        precision: float = DEFAULT_PRECISION,
        production_size: int = _USUAL.size,
        false_share: float = _USUAL.share,
    ) -> float:
        """Use a number, or the suggestion "valley", "best-f1", "precision" or "production". Returns it."""
        from twinsight.core.library.distribution import Scale
        from twinsight.core.review import candidates
        from twinsight.core.tuning import study as studies

        with self._using() as library:
            media = _kind(kind)
            used = settings.threshold(library, media, one_of(Measure, measure) if measure else None).measure
            if value == Aim.PRODUCTION:
                number = _loosest(self.false_matches(kind, used, production_size, false_share))
            elif value in tuple(Aim):
                study = studies.study(library, studies.wide_survey(library, media, used))
                number = _suggested(study, Aim(str(value)), precision)
            else:
                try:
                    number = float(value)
                except ValueError:
                    raise TwinsightError(
                        f"“{value}” is neither a number nor one of {', '.join(Aim)}."
                    ) from None
                if number not in (scale := Scale(media, used)).values:
                    span = f"from 0 to {scale.limit}, in steps of {scale.values[1]:g}"
                    raise TwinsightError(f"A threshold on the {used} of {media}s runs {span}.")
            candidates.reach(library, media, Threshold(used, number))
            settings.set_threshold(library, media, Threshold(used, number))
            return number


def _kind(text: str) -> Kind:
    if text == Kind.LISTING:
        raise TwinsightError("Listings follow the threshold of photos. Use the kind photo.")
    return one_of(Kind, text)


def _suggested(study: "Study", aim: Aim, precision: float) -> float:
    value = study.survey.valley if aim is Aim.VALLEY else study.suggestions(precision).get(aim)
    if value is None:
        reason = study.lacking or f"No threshold reaches a precision of {precision:g}."
        raise TwinsightError("The distances show no clear valley." if aim is Aim.VALLEY else reason)
    return value


def _loosest(forecast: "Forecast") -> float:
    if forecast.loosest is None:
        share, size = 100 * forecast.production.share, forecast.production.size
        advice = "" if forecast.found.enough else " There are too few false pairs to tell: scan more files."
        raise TwinsightError(f"No threshold is known to keep to {share:g}% among {size:,} files.{advice}")
    return forecast.loosest
