"""From stored signatures to stored pairs: what to compare, and keeping the results."""

import logging
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from twinsight.core.indexing.agenda import Agenda
from twinsight.core.indexing.candidates import FULL_GROUP, Finder, dhash_radius
from twinsight.core.indexing.comparing import Comparisons, Results, compare_here
from twinsight.core.indexing.scoring import Scorer
from twinsight.core.library import comparisons, contents, evidence, pairs, signatures, stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.matching.evidence import DOUBTFUL, MATCHER_VERSION, UNRELATED, Evidence
from twinsight.core.matching.measure.overlap import SHORTEST_CLIP, covered
from twinsight.core.matching.subject import Subject
from twinsight.core.matching.templates import concerns_templates
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Decoder, Kind
from twinsight.core.model.pairs import PairKey, Relation
from twinsight.core.signature.hashes import dhash_distance

# Comparisons in one task. More share the cost of a message; fewer show pairs sooner.
_BATCH = 6


@dataclass(frozen=True, slots=True)
class Match:
    """A stored content, as B, against a file from outside, as A."""

    content: Content
    kind: Kind
    distance: float
    dhash_distance: int | None
    alignment: Alignment | None
    relation: Relation


class Pairing:
    """Everything that waits is in the library too, so a new one goes on where the last one ended."""

    def __init__(self, library: Library, decoder: Decoder = Decoder.AUTO) -> None:
        self._library = library
        self._decoder = decoder
        self._made_finder: Finder | None = None
        self.resume()

    def resume(self) -> None:
        """Take up what the library says is waiting, whichever scan left it."""
        self._unsearched = deque(signatures.unsearched(self._library))
        self._agenda = Agenda(comparisons.waiting(self._library, MATCHER_VERSION))
        self._alone: list[PairKey] = []

    @property
    def _finder(self) -> Finder:
        """Made on first use: a rescan that finds nothing new never needs it."""
        self._made_finder = self._made_finder or Finder(self._library)
        return self._made_finder

    @property
    def pending(self) -> int:
        return len(self._agenda) + len(self._alone) + len(self._unsearched)

    def add(self, content_id: int) -> None:
        """Search for the candidates of a content whose signature has been saved."""
        signature = signatures.load(self._library, [content_id])[content_id]
        found = self._finder.candidates(contents.kind_of(self._library, content_id), signature)
        with self._library.transaction():
            self._propose(content_id, found)
            signatures.mark_searched(self._library, content_id)

    def next_task(self, shares: int = 1) -> Comparisons | None:
        """No more than one of so many `shares` of what waits, so that the workers end together."""
        while True:
            batch = min(_BATCH, 1 + len(self._agenda) // shares)
            keys, needless = ([self._alone.pop()], []) if self._alone else self._agenda.take(batch)
            self._alone += comparisons.dismiss(self._library, needless, MATCHER_VERSION)
            if keys:
                subjects = self._subjects({content_id for key in keys for content_id in key})
                # A content that has no file now waits for a later scan.
                present = tuple(key for key in keys if subjects.keys() >= set(key))
                for key in set(keys) - set(present):
                    self._agenda.done(key, False)
                if present:
                    return Comparisons(present, subjects)
            elif self._alone:
                continue
            elif self._unsearched:
                self.add(self._unsearched.popleft())
            else:
                return None

    def accept(self, task: Comparisons, results: Results) -> None:
        with self._library.transaction():
            for key in task.keys:
                found = results.get(key)
                if key in results:
                    self._store(key, task.subjects[key.a], task.subjects[key.b], found)
                copy = found if found and found.distance <= DOUBTFUL else None
                self._agenda.done(key, copy is not None and copy.alignment.extent is Extent.WHOLE)
                if copy:
                    self._propose_copies_of(key.a, key.b)
                    self._propose_copies_of(key.b, key.a)

    def fail(self, task: Comparisons, reason: str) -> None:
        """A task crashed or hung.

        Its pairs are tried one by one, and the guilty one waits for the next scan.
        """
        if len(task.keys) > 1:
            self._alone += task.keys
        else:
            paths = [subject.path for subject in task.subjects.values()]
            logging.getLogger(__name__).warning("Cannot compare %s: %s", paths, reason)
            self.accept(task, {})

    def finish(self) -> None:
        if self._made_finder:
            self._made_finder.save()

    def look_up(self, subject: Subject) -> list[Match]:
        """Compare a file with its candidates in this process, and store nothing. The closest come first."""
        others = self._subjects(self._finder.candidates(subject.facts.kind, subject.signature))
        known, scorer, matches = contents.load(self._library, others), Scorer(self._library), []
        for content_id, other in others.items():
            try:
                found = compare_here(subject, other)
            except UnreadableError:
                found = None
            bits = dhash_distance(subject.signature.dhashes, other.signature.dhashes)
            distance, relation = (
                scorer.score(found, None, content_id) if found else (UNRELATED, Relation.UNRELATED)
            )
            matches.append(
                Match(
                    known[content_id],
                    _kind(subject, other),
                    distance,
                    bits,
                    found.alignment if found else None,
                    relation,
                )
            )
        return sorted(matches, key=lambda match: (match.distance, match.content.id))

    def _store(self, key: PairKey, a: Subject, b: Subject, found: Evidence | None) -> None:
        library, kind = self._library, _kind(a, b)
        bits = dhash_distance(a.signature.dhashes, b.signature.dhashes)
        if found:
            packed = found.to_bytes()
            pairs.save(
                library,
                key,
                kind,
                found.distance,
                bits,
                found.alignment,
                MATCHER_VERSION,
                packed,
                found.relation,
            )
            if concerns_templates(found):
                stale.note(library, Stale.SCORES, key)
            return
        # Strangers whose dHashes are close are what a threshold on that measure has to be judged by.
        if (bits is not None and bits <= dhash_radius(library, kind)) or comparisons.dismiss(
            library, [key], MATCHER_VERSION
        ):
            pairs.save(
                library, key, kind, UNRELATED, bits, None, MATCHER_VERSION, relation=Relation.UNRELATED
            )

    def _propose_copies_of(self, content_id: int, newcomer: int) -> None:
        """Two copies of the same part of a file are worth comparing, even if the search did not meet them."""
        copies = evidence.close_to(self._library, content_id, DOUBTFUL, 8 * FULL_GROUP)
        ours = copies.pop(newcomer, None)
        sharing = [
            other
            for other, theirs in copies.items()
            if not ours
            or not theirs
            or covered(ours) + covered(theirs) - covered(ours + theirs) >= SHORTEST_CLIP
        ]
        if len(sharing) < FULL_GROUP:
            self._propose(newcomer, dict.fromkeys(sharing, 1.0))

    def _propose(self, content_id: int, likelihoods: dict[int, float]) -> None:
        keyed = {
            PairKey.of(content_id, other): value
            for other, value in likelihoods.items()
            if other != content_id
        }
        self._agenda.add({key: keyed[key] for key in comparisons.propose(self._library, keyed)})

    def _subjects(self, ids: Iterable[int]) -> dict[int, Subject]:
        """Those that have a file."""
        held = [content for content in contents.load(self._library, ids).values() if content.paths]
        signed = signatures.load(self._library, (content.id for content in held))
        return {
            c.id: Subject(c.path, c.fingerprint, c.facts, signed[c.id], self._decoder, c.digest)
            for c in held
            if c.id in signed
        }


def _kind(a: Subject, b: Subject) -> Kind:
    return Kind.VIDEO if a.facts.kind is b.facts.kind is Kind.VIDEO else Kind.PHOTO
