"""Working in bulk: the summary, confirming what needs no look, overlapping folders and merging them."""

from pathlib import Path
from typing import NamedTuple

from twinsight.core.api.base import AnyPath, Base, as_path, one_of
from twinsight.core.jobs.progress import Stage
from twinsight.core.library import folders, keepers
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import Relation


class SummaryRow(NamedTuple):
    """The columns of `twinsight summary`."""

    relation: str
    files: int
    bytes: int
    pairs: int
    waiting: int


class OverlapRow(NamedTuple):
    """The columns of `twinsight overlap`."""

    folder: str
    other: str
    files: int
    shared: int
    bytes: int
    shared_bytes: int


class SideRow(NamedTuple):
    """The columns of `twinsight overlap FOLDER FOLDER`. `copy` is None if the other folder has none."""

    path: str
    folder: str
    copy: str | None


class MoveRow(NamedTuple):
    """The columns of `twinsight merge`. `action` is "move" or "stay"."""

    path: str
    target: str | None
    action: str
    reason: str


class Curating(Base):
    def summary(self) -> list[SummaryRow]:
        """What the scans found, a row for each relation."""
        from twinsight.core.review import summary

        with self._using() as library:
            return [
                SummaryRow(each.relation.value, each.files, each.size, len(each.pairs), len(each.waiting))
                for each in summary.found(library)
            ]

    def confirm(self, relation: str = "same") -> int:
        """Confirm the "identical" pairs, or the "same" ones too, as one undo step. Returns how many."""
        from twinsight.core.review import summary

        with self._using() as library:
            return len(summary.confirm(library, one_of(Relation, relation)))

    def overlaps(self) -> list[OverlapRow]:
        """The pairs of folders that hold copies of each other's files, the most bytes first."""
        from twinsight.core.grouping.overlap import Copies

        with self._using() as library:
            return list(map(OverlapRow._make, Copies(library).overlaps()[0]))

    def overlap(self, folder: AnyPath, other: AnyPath) -> list[SideRow]:
        """The files of both folders, each with its copy in the other. Those without one come first."""
        from twinsight.core.grouping.overlap import Copies

        with self._using() as library:
            one, two = (folders.existing(library, as_path(each)) for each in (folder, other))
            if one.is_relative_to(two) or two.is_relative_to(one):
                raise TwinsightError("Name two folders of which neither lies in the other.")
            copies = Copies(library)
        sides = {str(one): copies.side(one, two), str(two): copies.side(two, one)}
        return [
            *(SideRow(file.path, name, None) for name, side in sides.items() for file in side.own),
            *(SideRow(f.path, name, copy.path) for name, side in sides.items() for f, copy in side.shared),
        ]

    def prefer(self, *order: AnyPath) -> None:
        """Among equally good copies, keep the one in the earliest of these folders. None clears the order."""
        with self._using() as library:
            keepers.prefer(library, [folders.existing(library, as_path(folder)) for folder in order])

    def preferred(self) -> list[str]:
        with self._using() as library:
            return [str(folder) for folder in keepers.preferred(library)]

    def merge(
        self, folder: AnyPath, into: AnyPath, run: bool = False, everything: bool = False
    ) -> list[MoveRow]:
        """The plan to move what is only in a folder into another, a row a file. With `run`, what happened."""
        from twinsight.core.cleanup import merging, restoring

        with self._using() as library:
            if run:
                restoring.recover(library, self.trash)
            plan = merging.plan(library, as_path(folder), as_path(into), self.job, everything)
            left: dict[Path, str] = {}
            if run:
                outcome = merging.run(library, plan, self.trash, self.job)
                if outcome.stopped and not outcome.done:
                    raise TwinsightError(outcome.stopped)
                moved = {entry.unit for entry in outcome.done}
                paths = (Path(move.path) for move in plan.moves if move.target and move.unit not in moved)
                left = {path: outcome.left.get(path) or outcome.stopped or "" for path in paths}
            self.job.begin(Stage.IDLE)
        return [
            MoveRow(move.path, move.target, "move", move.reason)
            if move.target and Path(move.path) not in left
            else MoveRow(move.path, None, "stay", left.get(Path(move.path), move.reason))
            for move in plan.moves
        ]
