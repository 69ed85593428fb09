"""Giving verdicts on pairs of paths, and reading them back."""

from typing import Any, NamedTuple

from twinsight.core.api.base import AnyPath, Base, indexed_file, one_of
from twinsight.core.library import labels
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import PairKey, Verdict


class LabelRow(NamedTuple):
    """The columns of `twinsight export`."""

    path_a: str
    path_b: str
    verdict: str
    distance: float | None
    dhash_distance: int | None
    content_id_a: str
    content_id_b: str
    kind: str
    matcher_version: int | None
    extent: str | None
    alignment: dict[str, Any] | None
    segments: list[list[float]]
    group_a: int
    group_b: int
    reviewer: str
    time: str | None
    note: str
    inferred: bool
    relation: str | None


class Labelling(Base):
    def label(self, path_a: AnyPath, path_b: AnyPath, verdict: str | None, note: str = "") -> None:
        """Label two indexed files "duplicate", "distinct" or "unsure", or take their label away with None.

        It is one undo step, and is on disk on return.
        """
        from twinsight.core.review import candidates, verdicts

        with self._using() as library:
            a, b = indexed_file(library, path_a), indexed_file(library, path_b)
            if a == b:
                raise TwinsightError(f"{a.path} cannot be paired with itself.")
            keys = [PairKey.of(a.content_id, b.content_id)]
            with library.transaction():
                if verdict is None:
                    verdicts.withdraw(library, keys)
                else:
                    candidates.add(library, keys)
                    verdicts.give(library, keys, one_of(Verdict, verdict), note)

    def labels(self, inferred: bool = False) -> list[LabelRow]:
        """The labelled pairs, oldest first. With `inferred`, also the verdicts that follow from them."""
        from twinsight.core.exchange import records
        from twinsight.core.exchange.selection import Options, select

        with self._using() as library:
            selection, rows = select(library, Options(inferred=inferred)), []
            for entry, pair in records.with_pairs(library, selection.entries, self.job):
                record: dict[str, Any] = records.record(selection, entry, pair)
                record["path_a"], record["path_b"] = map(str, pair.paths)
                rows.append(LabelRow._make(record[name] for name in LabelRow._fields))
            return rows

    def undo(self) -> int:
        """Take back the latest step of labelling, and return how many pairs it had."""
        with self._using() as library:
            return len(labels.undo(library))

    def redo(self) -> int:
        with self._using() as library:
            return len(labels.redo(library))
