"""What a worker does with candidate pairs."""

from dataclasses import dataclass

from twinsight.core.matching.evidence import Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.pairs import PairKey

Results = dict[PairKey, Evidence | None]


@dataclass(frozen=True, eq=False)
class Comparisons:
    """A task for a worker. Pairs with a file that cannot be read just now are left out of its results."""

    keys: tuple[PairKey, ...]
    subjects: dict[int, Subject]

    def __call__(self) -> Results:
        results = {}
        for key in self.keys:
            try:
                results[key] = compare_here(self.subjects[key.a], self.subjects[key.b])
            except UnreadableError:
                continue
        return results


def compare_here(a: Subject, b: Subject) -> Evidence | None:
    """A process that only hands out comparisons never loads what they need."""
    from twinsight.core.matching.compare import compare

    return compare(a, b)
