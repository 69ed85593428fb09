"""Planning a clean-up, carrying it out, and restoring it."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from twinsight.core.api.base import AnyPath, Base, as_path, indexed_file
from twinsight.core.jobs.progress import Stage
from twinsight.core.library import journal
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError

if TYPE_CHECKING:
    from twinsight.core.cleanup.planning import Plan
    from twinsight.core.cleanup.totals import Total
    from twinsight.core.grouping.spares import Spare


class SpareRow(NamedTuple):
    """The columns of `twinsight cleanup`. `action` is "go" or "stay"."""

    path: str
    keeper: str
    action: str
    reason: str


class RestoredRow(NamedTuple):
    """The columns of `twinsight restore`. `action` is "restored" or "failed"."""

    path: str
    action: str
    reason: str


class CleanupRow(NamedTuple):
    """The columns of `twinsight restore --list`.

    `folder` is None for the trash, and only a merge has a `source`.
    """

    number: int
    time: datetime
    folder: str | None
    files: int
    away: int
    source: str | None


class Cleaning(Base):
    def cleanup(self, run: bool = False, to: AnyPath | None = None) -> list[SpareRow]:
        """The plan, a row a spare. With `run`, what happened as they were moved to the trash or into `to`."""
        from twinsight.core.cleanup import running

        if to is not None and not run:
            raise TwinsightError("A folder for the spares is used only when the clean-up is run.")
        with self._using() as library:
            plan, left, note = self._plan(library), {}, ""
            if run:
                outcome = running.run(
                    library, plan, self.trash, None if to is None else as_path(to), self.job
                )
                if outcome.stopped and not outcome.done:
                    raise TwinsightError(outcome.stopped)
                if folder := outcome.instead_of_trash:
                    note = (
                        f". The trash could not promise to keep it, so it is in a spares folder in {folder}"
                    )
                moved = {entry.origin for entry in outcome.done}
                paths = (spare.copy.path for spare in plan.going if spare.copy.path not in moved)
                left = {path: outcome.left.get(path) or outcome.stopped or "" for path in paths}
            self.job.begin(Stage.IDLE)
            return sorted(_rows(plan, left, note))

    def cleanup_totals(self) -> list["Total"]:
        """The plan's files and bytes, by folder and by reason."""
        from twinsight.core.cleanup import totals
        from twinsight.core.grouping.trees import Trees

        with self._using() as library:
            plan = self._plan(library)
            self.job.begin(Stage.IDLE)
            return totals.totals(totals.rows(plan, Trees(library)))

    def keep(self, file: AnyPath) -> None:
        """Keep this spare too, beside its group's keeper."""
        from twinsight.core.grouping import keeping

        self._decide(file, keeping.keep_too)

    def let_go(self, file: AnyPath) -> None:
        """Accept the losses that the plan gives for this spare, or take back a `keep`."""
        from twinsight.core.grouping import keeping

        self._decide(file, keeping.let_go)

    def cleanups(self) -> list[CleanupRow]:
        """The clean-ups and merges that moved anything, the latest first."""
        with self._using() as library:
            return [
                CleanupRow(
                    each.id,
                    each.time,
                    str(each.folder) if each.folder else None,
                    each.files,
                    each.away,
                    str(each.source) if each.source else None,
                )
                for each in journal.history(library)
            ]

    def restore(self, cleanup: int | AnyPath | None = None) -> list[RestoredRow]:
        """Bring back the latest clean-up with files away, or the one with this number or spares folder."""
        from twinsight.core.cleanup import restoring

        with self._using() as library:
            restoring.recover(library, self.trash)
            outcome = restoring.restore(library, self.trash, _named(library, cleanup), job=self.job)
            self.job.begin(Stage.IDLE)
            if outcome.stopped:
                raise TwinsightError(outcome.stopped)
        return [
            *(
                RestoredRow(
                    str(e.target), "restored", "" if e.target == e.origin else f"{e.origin} was taken"
                )
                for e in outcome.done
            ),
            *(RestoredRow(str(path), "failed", reason) for path, reason in outcome.left.items()),
        ]

    def _plan(self, library: Library, group_ids: list[int] | None = None) -> "Plan":
        from twinsight.core.cleanup import planning
        from twinsight.core.grouping import keeping
        from twinsight.core.jobs.workers import LocalWorkers

        with LocalWorkers() as workers:
            ids = group_ids or [group.id for group in keeping.overview(library)]
            return planning.plan(library, ids, workers, self.job)

    def _decide(self, file: AnyPath, decide: Callable[[Library, "Spare"], None]) -> None:
        with self._using() as library:
            indexed = indexed_file(library, file)
            plan = self._plan(library, [indexed.content_id])
            spare = next((each for each in (*plan.going, *plan.held) if each.copy.path == indexed.path), None)
            if spare is None:
                raise TwinsightError(
                    f"{indexed.path} is not a spare: it is its group's keeper, or has no confirmed copy."
                )
            decide(library, spare)


def _rows(plan: "Plan", left: dict[Path, str], note: str) -> Iterator[SpareRow]:
    for unit in plan.units:
        for spare in unit.spares:
            failure = left.get(spare.copy.path)
            action = "stay" if failure else "go"
            yield SpareRow(
                str(spare.copy.path), str(spare.keeper.path), action, failure or unit.reason(spare) + note
            )
    yield from (
        SpareRow(str(spare.copy.path), str(spare.keeper.path), "stay", spare.reason) for spare in plan.held
    )


def _named(library: Library, name: int | AnyPath | None) -> int:
    for each in journal.history(library):
        names = {
            str(each.id),
            *((each.folder.name, str(each.folder)) if each.folder and not each.source else ()),
        }
        if each.away if name is None else names & {str(name), str(as_path(str(name)).absolute())}:
            return each.id
    if name is None:
        raise TwinsightError("There is no clean-up to restore.")
    raise TwinsightError(f"There is no clean-up {name}. `twinsight restore --list` shows them.")
