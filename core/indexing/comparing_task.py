"""What a worker does with candidate pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from twinsight.core.matching.evidence import Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.pairs import PairKey, Relation

# A candidate is passed over once so many likelier ones of its file have proved to be other pictures: its
# views say no more than chance does for that file. More find weaker copies in a crowd, and make crowds slow.
_MISSES = 4.0
# A look-alike that lines up counts for less: views cannot be expected to tell it from a copy.
_CLOSE_MISS = 0.5


class Results(NamedTuple):
    """A pair with a file that cannot be read just now is in neither."""

    compared: dict[PairKey, Evidence | None]
    passed_over: list[PairKey]


@dataclass(frozen=True, eq=False)
class CompareBatch:
    """Only pairs with `likelihoods` may be passed over. Those of one later file come likeliest first."""

    keys: Sequence[PairKey]
    subjects: Mapping[int, Subject]
    likelihoods: Mapping[PairKey, float] = field(default_factory=dict)

    def __call__(self) -> Results:
        # Here, so that the process that hands out this task loads no decoder.
        from twinsight.core.matching.compare import compare

        results = Results({}, [])
        misses = defaultdict[int, list[tuple[float, float]]](list)
        for key in self.keys:
            likelihood = self.likelihoods.get(key)
            if likelihood and sum(weight for above, weight in misses[key.b] if above > likelihood) >= _MISSES:
                results.passed_over.append(key)
                continue
            with suppress(UnreadableError):
                found = results.compared[key] = compare(self.subjects[key.a], self.subjects[key.b])
                if likelihood and (found is None or found.relation is Relation.VARIANT):
                    misses[key.b].append((likelihood, _CLOSE_MISS if found and found.lined_up else 1))
        return results
