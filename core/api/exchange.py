"""Exporting and importing labels, and importing listings."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from twinsight.core.api.base import AnyPath, Base, as_path, one_of
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.exports import Negatives, Preset, Verdicts

if TYPE_CHECKING:
    from twinsight.core.exchange.importing import Plan
    from twinsight.core.exchange.selection import Selection
    from twinsight.core.listings.importing import Result


class Exchange(Base):
    def export(
        self,
        file: AnyPath,
        preset: str | None = None,
        inferred: bool = False,
        split: Sequence[float] | None = None,
        seed: int = 0,
        verdicts: str = Verdicts.CURRENT,
        add: str | Iterable[str] = (),
    ) -> "Selection":
        """Write the labelled pairs. `split` is the shares of the train, validation and test sets.

        `verdicts` is "current", "settled" or "everyone". `add` takes "variant" and "nearest", for
        model-labelled negatives.
        """
        from twinsight.core.exchange import exporting
        from twinsight.core.exchange.selection import Options
        from twinsight.core.exchange.splitting import Split

        sets = None if split is None else Split(tuple(split), seed)
        added = [one_of(Negatives, one) for one in ([add] if isinstance(add, str) else add)]
        options = Options(
            one_of(Preset, preset) if preset else None, inferred, sets, one_of(Verdicts, verdicts), added
        )
        with self._using() as library:
            return exporting.export(library, as_path(file), options, self.job)

    def import_labels(
        self, file: AnyPath, replace: bool = False, skip_missing: bool = False, encoding: str = "utf-8"
    ) -> "Plan":
        """Read labels from a table, as one undo step. With `replace`, the table wins a disagreement."""
        from twinsight.core.exchange import importing

        with self._using() as library:
            plan = importing.plan(library, as_path(file), encoding)
            if plan.missing and not skip_missing:
                more = f" So it is with {len(plan.missing) - 1:,} more." if len(plan.missing) > 1 else ""
                advice = "Nothing was imported: scan the files' folder first, or pass --skip-missing."
                raise TwinsightError(f"{plan.missing[0]}{more} {advice}")
            importing.apply(library, plan, replace)
            return plan

    def listings(
        self,
        file: AnyPath | None = None,
        key: str | None = None,
        allow_private: bool = False,
        encoding: str = "utf-8",
        photos: str | None = None,
    ) -> "Result":
        """Import listings. The result's `outcomes` name their originals: with no file, all listings'."""
        from twinsight.core.listings import importing

        with self._using() as library:
            return importing.run(
                library, as_path(file) if file else None, key, allow_private, encoding, photos, self.job
            )
