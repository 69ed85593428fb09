"""Giving verdicts on pairs of paths, and reading them back."""

from typing import TYPE_CHECKING, Any, NamedTuple

from twinsight.core.api.base import AnyPath, Base, indexed_file, one_of
from twinsight.core.library import labels, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.exports import USUAL_NEGATIVES, Verdicts
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.model.reviewers import Opinions

if TYPE_CHECKING:
    from twinsight.core.review.agreement import AgreementRow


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
    agreement: str
    all_verdicts: str
    model_labelled: bool
    in_bulk: bool


class Question(NamedTuple):
    """A pair to judge. `verdict` is left empty, so that a table of them can be filled in and imported."""

    path_a: str
    path_b: str
    verdict: None
    dhash_distance: int | None
    relation: str | None
    all_verdicts: str


def _questions(library: Library, asked: dict[PairKey, Opinions]) -> list[Question]:
    return [
        Question(str(a), str(b), None, pair.dhash_distance, pair.relation, asked[pair.key].describe())
        for pair in pairs.load(library, list(asked))
        for a, b in [pair.paths]
    ]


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

    def labels(self, inferred: bool = False, verdicts: str = Verdicts.CURRENT) -> list[LabelRow]:
        """The labelled pairs, oldest first. With `inferred`, also the verdicts that follow from them."""
        from twinsight.core.exchange import records
        from twinsight.core.exchange.selection import Options, select

        with self._using() as library:
            selection, rows = (
                select(library, Options(inferred=inferred, verdicts=one_of(Verdicts, verdicts))),
                [],
            )
            for entry, pair in records.with_pairs(library, selection.entries, self.job):
                record: dict[str, Any] = records.record(selection, entry, pair)
                record["path_a"], record["path_b"] = map(str, pair.paths)
                rows.append(LabelRow._make(record[name] for name in LabelRow._fields))
            return rows

    def agreement(self) -> list["AgreementRow"]:
        """For each two reviewers, the pairs that both have judged, and Cohen's kappa."""
        from twinsight.core.review import agreement

        with self._using() as library:
            return agreement.table(library)

    def disagreements(self) -> list[Question]:
        """The pairs on which reviewers disagree. Labelling one settles it."""
        from twinsight.core.review import agreement

        with self._using() as library:
            return _questions(library, agreement.disputes(library))

    def negatives(self, count: int = USUAL_NEGATIVES) -> list[Question]:
        """Hard negatives to label: files' nearest non-copies, spread over the library."""
        from twinsight.core.review import negatives

        if count < 1:
            raise TwinsightError("Ask for at least one pair.")
        with self._using() as library:
            return _questions(library, dict.fromkeys(negatives.queue(library, count), Opinions()))

    def undo(self) -> int:
        """Take back the latest step of labelling, and return how many pairs it had."""
        with self._using() as library:
            return len(labels.undo(library))

    def redo(self) -> int:
        with self._using() as library:
            return len(labels.redo(library))
