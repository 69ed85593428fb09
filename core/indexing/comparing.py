"""Comparing candidate pairs on the workers, and storing the results."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future

from twinsight.core.indexing import candidates
from twinsight.core.indexing.candidates import Finder
from twinsight.core.indexing.comparing_task import CompareBatch, Results
from twinsight.core.indexing.comparison_queue import ComparisonQueue
from twinsight.core.jobs.tasks import Runner, Task
from twinsight.core.library import comparisons, contents, files, pairs, signatures, stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.matching.evidence import MATCHER_VERSION, UNRELATED, Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.matching.templates import concerns_templates
from twinsight.core.model.alignment import Extent
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder, Kind
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, PairKey, Relation
from twinsight.core.signature.hashes import dhash_distance

# Comparisons in one task, unless one photo has more. More share the cost of a message; fewer show pairs
# sooner.
_BATCH = 6
# While files wait to be read, one task in this many is a comparison. More comparisons would show pairs
# sooner, and decode more for candidates that a later file would have settled.
_ONE_COMPARISON_IN = 4
# A batch gets the time limit of a task that reads this much.
_BATCH_BYTES = 2 * 10**9


class Comparer:
    """Everything that waits is in the library too, so a new one goes on where the last one ended."""

    def __init__(self, library: Library, runner: Runner, finder: Finder, decoder: Decoder) -> None:
        self._library = library
        self._runner = runner
        self._finder = finder
        self._decoder = decoder
        self._running: dict[Future[Results], CompareBatch] = {}
        self._load()

    @property
    def pending(self) -> int:
        ready = sum(len(batch.keys) for batch in self._ready)
        return len(self._queue) + ready + len(self._singly) + len(self._unsearched)

    def search(self, content_id: int) -> None:
        """Queue the candidates of a content whose signature has been saved."""
        signature = signatures.load(self._library, [content_id])[content_id]
        found = self._finder.candidates(contents.kind_of(self._library, content_id), signature)
        with self._library.transaction():
            self._propose(content_id, found)
            signatures.mark_searched(self._library, content_id)

    def step(self, fill: bool) -> None:
        """Store the batches that have ended, and start more: up to their share, or to `fill` the workers."""
        for future in [future for future in self._running if future.done()]:
            self._store(self._running.pop(future), future)
        share = max(self._runner.capacity // _ONE_COMPARISON_IN, 1)
        while (len(self._running) < share or (fill and self._runner.has_room)) and (
            batch := self._next_batch()
        ):
            self._running[self._runner.submit(Task(batch, _BATCH_BYTES))] = batch

    def finish(self, second_round: bool) -> Iterator[tuple[int, int]]:
        """Compare all that waits, yielding how many are done and of how many.

        A second round takes up the pairs that were passed over because a file was not in its place.
        """
        done = 0
        while self._running or self.pending or second_round:
            if not (self._running or self.pending):
                self._load()
                second_round = False
            before = self.pending
            self.step(fill=True)
            done += max(before - self.pending, 0)
            yield done, done + self.pending
            self._runner.poll(wait=bool(self._running))

    def _load(self) -> None:
        self._unsearched = deque(signatures.unsearched(self._library))
        self._queue = ComparisonQueue(comparisons.waiting(self._library, MATCHER_VERSION))
        self._singly: list[PairKey] = []
        self._ready: deque[CompareBatch] = deque()

    def _propose(self, content_id: int, likelihoods: Mapping[int, float]) -> None:
        keyed = {PairKey.of(content_id, n): value for n, value in likelihoods.items() if n != content_id}
        self._queue.add({key: keyed[key] for key in comparisons.propose(self._library, keyed)})

    def _next_batch(self) -> CompareBatch | None:
        while not self._ready:
            if self._singly:
                self._prepare({self._singly.pop(): 0}, 1)
                continue
            # Batches shrink toward the end, so that the workers end together.
            size = min(_BATCH, 1 + len(self._queue) // self._runner.capacity)
            taken, needless = self._queue.take(size)
            if needless:  # But a pair that people see needs its distance.
                self._singly += comparisons.dismiss(self._library, needless, MATCHER_VERSION)
            if taken:
                self._prepare(taken, size)
            elif self._unsearched:
                self.search(self._unsearched.popleft())
            elif not self._singly:
                return None
        return self._ready.popleft()

    def _prepare(self, likelihoods: Mapping[PairKey, float], size: int) -> None:
        """Pairs of photos go in one batch. Those with a video are slow, and go in batches of this size."""
        found = subjects(self._library, {end for key in likelihoods for end in key}, self._decoder)
        photos, others = [], []
        for key in likelihoods:
            if not found.keys() >= set(key):
                self._queue.done(key, False)
            elif found[key.a].facts.kind is found[key.b].facts.kind is Kind.PHOTO:
                photos.append(key)
            else:
                others.append(key)
        # Every pair within the dHash radius is listed, so those are never passed over.
        radius = candidates.dhash_radius(self._library, Kind.PHOTO)
        optional = {
            key: likelihoods[key]
            for key in photos
            if (found[key.a].signature.dhashes[0] ^ found[key.b].signature.dhashes[0]).bit_count() > radius
        }
        for keys in filter(None, [photos, *(others[n : n + size] for n in range(0, len(others), size))]):
            ends = {end: found[end] for key in keys for end in key}
            self._ready.append(CompareBatch(keys, ends, optional if keys is photos else {}))

    def _store(self, batch: CompareBatch, future: Future[Results]) -> None:
        """A pair without a result waits for the next scan."""
        library, (results, passed_over) = self._library, Results({}, [])
        try:
            results, passed_over = future.result()
        except UnreadableError as error:
            if len(batch.keys) > 1:  # It crashed or hung. Find out which pair did that.
                self._singly += batch.keys
                return
            paths = [subject.path for subject in batch.subjects.values()]
            logging.getLogger(__name__).warning("Cannot compare %s: %s", paths, error)
        with library.transaction():
            self._singly += comparisons.withdraw(library, passed_over)
            # A content may have lost its file meanwhile, to an edit in place or a clean-up.
            held = files.first_of(library, batch.subjects).keys()
            for key in batch.keys:
                found = None
                if key in results and held >= set(key):
                    found = results[key]
                    _save(library, key, batch.subjects[key.a], batch.subjects[key.b], found)
                copy = found if found and found.distance <= DEFAULT_THRESHOLD else None
                self._queue.done(key, copy is not None and copy.alignment.extent is Extent.WHOLE)
                if copy:
                    self._propose(key.b, candidates.copies_of(library, key.a, key.b))
                    self._propose(key.a, candidates.copies_of(library, key.b, key.a))


def subjects(library: Library, ids: Iterable[int], decoder: Decoder) -> dict[int, Subject]:
    """Those of these contents that have a file, as the matcher takes them."""
    held = [content for content in contents.load(library, ids).values() if content.paths]
    signed = signatures.load(library, (content.id for content in held))
    return {
        c.id: Subject(c.path, c.fingerprint, c.facts, signed[c.id], decoder, c.digest)
        for c in held
        if c.id in signed
    }


def pair_kind(a: Subject, b: Subject) -> Kind:
    return Kind.VIDEO if a.facts.kind is b.facts.kind is Kind.VIDEO else Kind.PHOTO


def _save(library: Library, key: PairKey, a: Subject, b: Subject, found: Evidence | None) -> None:
    kind, bits = pair_kind(a, b), dhash_distance(a.signature.dhashes, b.signature.dhashes)
    if found:
        stored = found.alignment, MATCHER_VERSION, found.to_bytes(), found.relation
        pairs.save(library, key, kind, found.distance, bits, *stored)
        if concerns_templates(found):
            stale.note(library, Stale.SCORES, key)
        return
    # Unrelated files with close dHashes are listed: a threshold on that measure is judged by them.
    close = bits is not None and bits <= candidates.dhash_radius(library, kind)
    if close or comparisons.dismiss(library, [key], MATCHER_VERSION):
        pairs.save(library, key, kind, UNRELATED, bits, None, MATCHER_VERSION, relation=Relation.UNRELATED)
