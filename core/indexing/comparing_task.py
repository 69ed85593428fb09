"""What a worker does with candidate pairs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from twinsight.core.matching.evidence import Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.pairs import PairKey

Results = dict[PairKey, Evidence | None]


@dataclass(frozen=True, eq=False)
class CompareBatch:
    """Pairs with a file that cannot be read just now are left out of its results."""

    keys: Sequence[PairKey]
    subjects: Mapping[int, Subject]

    def __call__(self) -> Results:
        # Here, so that the process that hands out this task loads no decoder.
        from twinsight.core.matching.compare import compare

        results = {}
        for key in self.keys:
            with suppress(UnreadableError):
                results[key] = compare(self.subjects[key.a], self.subjects[key.b])
        return results
