"""From stored signatures to stored pairs: which contents to compare, in what order, and keeping the
result.
"""

import heapq
import logging
from collections import deque
from dataclasses import dataclass

import numpy as np

from twinsight.core.library import comparisons, contents, pairs, signatures
from twinsight.core.library.database import Library
from twinsight.core.matching.compare import compare
from twinsight.core.matching.dhash_search import COMPLETE_TO, DhashIndex
from twinsight.core.matching.evidence import MATCHER_VERSION, Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Decoder, Kind
from twinsight.core.model.pairs import PairKey
from twinsight.core.signature.hashes import dhash_distance

# Comparisons in one task. More share one file's frames and the cost of a message; fewer show pairs sooner.
_BATCH = 8
# A group up to this size has every pair listed.
FULL_GROUP = 32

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
                results[key] = compare(self.subjects[key.a], self.subjects[key.b])
            except UnreadableError:
                continue
        return results


@dataclass(frozen=True, slots=True)
class Match:
    """A stored content, as B, against a file from outside, as A."""

    content: Content
    kind: Kind
    distance: float
    dhash_distance: int | None
    alignment: Alignment | None


class Pairing:
    def __init__(self, library: Library, decoder: Decoder = Decoder.AUTO) -> None:
        self._library = library
        self._decoder = decoder
        self._unsearched = deque(signatures.unsearched(library))
        waiting = comparisons.waiting(library, MATCHER_VERSION)
        self._waiting = sorted((-likelihood, key) for key, likelihood in waiting.items())
        self._alone: list[PairKey] = []
        self._indexes: dict[Kind, DhashIndex] = {}

    @property
    def pending(self) -> int:
        return len(self._waiting) + len(self._alone) + len(self._unsearched)

    def add(self, content_id: int) -> None:
        subject = self._subjects({content_id})[content_id]
        found = {PairKey.of(content_id, other): value for other, value in self._candidates(subject).items()}
        found.pop(PairKey(content_id, content_id), None)
        self._indexes[subject.facts.kind].add(
            np.array([content_id]), np.array([subject.signature.dhashes], np.uint64)
        )
        with self._library.transaction():
            for key in comparisons.propose(self._library, found):
                heapq.heappush(self._waiting, (-found[key], key))
            signatures.mark_searched(self._library, content_id)

    def next_task(self) -> Comparisons | None:
        while self._unsearched and not self._waiting:
            self.add(self._unsearched.popleft())
        if self._alone:
            keys = [self._alone.pop()]
        else:
            keys = [heapq.heappop(self._waiting)[1] for _ in range(min(_BATCH, len(self._waiting)))]
        return Comparisons(tuple(keys), self._subjects({i for key in keys for i in key})) if keys else None

    def accept(self, task: Comparisons, results: Results) -> None:
        with self._library.transaction():
            for key, evidence in results.items():
                a, b = task.subjects[key.a], task.subjects[key.b]
                comparisons.finish(self._library, key)
                bits = dhash_distance(a.signature.dhashes, b.signature.dhashes)
                distance, alignment = (evidence.distance, evidence.alignment) if evidence else (100.0, None)
                pairs.save(self._library, key, _kind(a, b), distance, bits, alignment, MATCHER_VERSION)

    def fail(self, task: Comparisons, reason: str) -> None:
        """A task crashed or hung. Its pairs are tried one by one, so that only the guilty one is given up."""
        if len(task.keys) > 1:
            self._alone += task.keys
        else:
            logging.getLogger(__name__).warning(
                "Cannot compare %s: %s", [s.path for s in task.subjects.values()], reason
            )
            self.accept(task, dict.fromkeys(task.keys))

    def finish(self) -> None:
        pass

    def look_up(self, subject: Subject) -> list[Match]:
        """Compare a file with its candidates in this process, and store nothing. The closest come first."""
        ids = set(self._candidates(subject))
        known, matches = contents.load(self._library, ids), []
        for content_id, other in self._subjects(ids).items():
            evidence = compare(subject, other)
            bits = dhash_distance(subject.signature.dhashes, other.signature.dhashes)
            distance, alignment = (evidence.distance, evidence.alignment) if evidence else (100.0, None)
            matches.append(Match(known[content_id], _kind(subject, other), distance, bits, alignment))
        return sorted(matches, key=lambda match: (match.distance, match.content.id))

    def _candidates(self, subject: Subject) -> dict[int, float]:
        kind = subject.facts.kind
        if kind not in self._indexes:
            self._indexes[kind] = DhashIndex(kind)
            self._indexes[kind].add(*signatures.dhashes(self._library, kind))
        near = self._indexes[kind].near(
            np.array([subject.signature.dhashes], np.uint64), COMPLETE_TO[kind], 3 * COMPLETE_TO[kind]
        )
        closest = np.argsort(near.distances, kind="stable")[:FULL_GROUP]
        return dict(zip(near.ids[closest].tolist(), (-near.distances[closest]).tolist(), strict=True))

    def _subjects(self, ids: set[int]) -> dict[int, Subject]:
        signed = signatures.load(self._library, ids)
        return {
            c.id: Subject(c.path, c.fingerprint, c.facts, signed[c.id], self._decoder)
            for c in contents.load(self._library, ids).values()
        }


def _kind(a: Subject, b: Subject) -> Kind:
    return Kind.VIDEO if a.facts.kind is b.facts.kind is Kind.VIDEO else Kind.PHOTO
