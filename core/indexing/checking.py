"""Has this file been seen before? The interface for ingest workers, and behind `twinsight check`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from twinsight.core.grouping import originals
from twinsight.core.indexing import recognition
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.tasks import Runner, Task
from twinsight.core.jobs.workers import InlineWorkers, LocalWorkers
from twinsight.core.library import (
    comparisons,
    contents,
    files,
    folders,
    labels,
    links,
    pairs,
    problems,
    settings,
)
from twinsight.core.library.database import Library, locate
from twinsight.core.library.files import File
from twinsight.core.library.links import Link
from twinsight.core.media import identity
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.answers import Answer, Overlap
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Decoder, Facts
from twinsight.core.model.pairs import PairKey, Relation, Verdict, is_match

_OUTSIDE = 0  # Stands for the checked file where a content id is expected.


class _Copy(NamedTuple):
    """A content that the threshold or a person takes for a match, as B against the checked file as A."""

    content: Content
    distance: float
    alignment: Alignment | None
    relation: Relation | None

    def holds(self, facts: Facts) -> bool:
        other, extent = self.content.facts, self.alignment.extent if self.alignment else None
        link = Link(
            _OUTSIDE,
            self.content.id,
            Verdict.DUPLICATE,
            extent,
            facts.kind,
            other.kind,
            facts.duration,
            other.duration,
        )
        return originals.holds(link, self.content.id)

    @property
    def is_longer(self) -> bool:
        return self.alignment is not None and self.alignment.extent is Extent.A_IN_B

    def as_overlap(self) -> Overlap:
        contained = self.alignment is not None and self.alignment.extent is Extent.B_IN_A
        return Overlap(self.content.path, round(self.distance, 2), contained)


class Checker:
    """Keeps a library and its search index open between calls. Use each from one thread.

    A library that does not exist is a LibraryError, unless `create` is set.

    Files are decoded in the calling process. With `isolated` they are signed in a worker process, so
    that one that crashes or hangs its decoder raises UnreadableError like any other unreadable file.
    """

    def __init__(
        self,
        library: str | PathLike[str] | None = None,
        isolated: bool = False,
        create: bool = False,
        job: Job | None = None,
    ) -> None:
        self._library = Library(locate(library, create))
        self._workers = LocalWorkers(1) if isolated else InlineWorkers()
        self.job = job or Job()
        self._scanner = Scanner(self._library, self._workers, self.job)

    def check(self, file: str | PathLike[str], add: bool = False) -> Answer:
        """With `add`, index the file too, so that its pairs reach the review queue.

        Adding waits for any scan that is running, and `job` shows that.
        """
        asked, library = Path(file), self._library
        path = folders.real_path(asked)
        arrival = recognition.arrival_at(path)
        if arrival is None or path.is_dir():
            raise UnreadableError("There is no such file.")
        with library.explaining():
            if add:
                self._scanner.scan([path])
            originals.refresh(library)
            here = files.at(library, path)
            if (
                indexed := here
                if here and here.stamp == arrival.stamp
                else recognition.same_file(library, arrival)
            ):
                return self._stored(asked, indexed.content_id, indexed.id)
            if add:
                raise UnreadableError(problems.reason(library, path) or "It changed while it was being read.")
            return self._outside(asked, path, arrival.stamp.size)

    def close(self) -> None:
        self._workers.close()
        self._library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _outside(self, asked: Path, path: Path, size: int) -> Answer:
        library, known = self._library, self._same_bytes(path)
        if known and (first := files.first_of(library, [known])):
            return self._stored(asked, known, first[known], further_copy=True)
        self._workers.start()
        # Imported here, so that NumPy and the matcher load while the worker starts.
        import twinsight.core.matching.compare  # noqa: F401
        from twinsight.core.indexing.comparing import pair_kind, subjects
        from twinsight.core.indexing.comparing_task import CompareBatch
        from twinsight.core.indexing.reading_task import read
        from twinsight.core.indexing.scoring import Scorer
        from twinsight.core.matching.evidence import UNRELATED
        from twinsight.core.matching.subject import Subject
        from twinsight.core.signature.hashes import dhash_distance

        reading = Runner(self._workers, self.job).result(Task(partial(read, path, size, Decoder.AUTO), size))
        assert reading.signed
        subject = Subject(path, reading.fingerprint, *reading.signed, digest=reading.digest)
        facts, scorer = subject.facts, Scorer(library)
        others = subjects(
            library, self._scanner.finder.candidates(facts.kind, subject.signature), Decoder.AUTO
        )
        results, _ = CompareBatch([PairKey(_OUTSIDE, n) for n in others], {_OUTSIDE: subject, **others})()
        # Bytes that left the library and come again still have their verdicts.
        given = labels.load(library, [PairKey.of(known or _OUTSIDE, n) for n in others])
        copies, unaligned = [], []
        for n, content in contents.load(library, others).items():
            found, label = results.get(PairKey(_OUTSIDE, n)), given.get(PairKey.of(known or _OUTSIDE, n))
            distance, relation = scorer.score(found, None, n) if found else (UNRELATED, Relation.UNRELATED)
            bits = dhash_distance(subject.signature.dhashes, others[n].signature.dhashes)
            within = settings.is_within(library, pair_kind(subject, others[n]), distance, bits)
            if is_match(label.verdict if label else None, within):
                copies.append(_Copy(content, distance, found.alignment if found else None, relation))
            if not found:
                unaligned.append(n)
        best = originals.among(library, {c.content.id: c.distance for c in copies if c.holds(facts)})
        own = Content(_OUTSIDE, reading.fingerprint, reading.digest, size, facts, path, ())
        return replace(_answer(asked, own, best, copies), out_of_reach=self._out_of_reach(unaligned))

    def _out_of_reach(self, ids: Iterable[int]) -> tuple[Path, ...]:
        return tuple(
            content.path
            for content in contents.load(self._library, ids).values()
            if content.paths and not recognition.intact_file(self._library, content.id)
        )

    def _same_bytes(self, path: Path) -> int | None:
        twins = recognition.digests(self._library, identity.fingerprint(path), keep=False)
        digest = identity.digest(path) if twins else None
        return next((content_id for content_id, known in twins.items() if known == digest), None)

    def _stored(self, asked: Path, content_id: int, file_id: int, further_copy: bool = False) -> Answer:
        from twinsight.core.matching.evidence import UNRELATED

        library = self._library
        own = contents.load(library, [content_id])[content_id]
        found = links.matches(library, [content_id]) + links.touching(library, [content_id])
        keys = [PairKey(link.a, link.b) for link in found if link.verdict == Verdict.DUPLICATE]
        copies = [_Copy(own, 0.0, Alignment(), Relation.IDENTICAL)]
        for pair in pairs.load(library, keys):
            other, alignment = pair.b, pair.alignment
            if pair.a.id != content_id:
                other, alignment = pair.a, alignment and alignment.swapped()
            copies.append(
                _Copy(other, UNRELATED if pair.distance is None else pair.distance, alignment, pair.relation)
            )
        original = files.by_id(library, files.by_id(library, file_id).duplicate_of or file_id)
        if original.content_id != content_id:
            copies = [copy for copy in copies if copy.content.id != content_id]
        is_copy = further_copy or original.id != file_id
        answer = _answer(asked, own, original if is_copy else None, [c for c in copies if c.content.paths])
        return replace(answer, out_of_reach=self._out_of_reach(comparisons.waiting_for(library, content_id)))


def _answer(asked: Path, own: Content, original: File | None, copies: list[_Copy]) -> Answer:
    facts = own.facts
    copies = sorted(copies, key=lambda copy: (copy.distance, copy.content.id))
    # A film that came after its clip holds all of it, and yet is not its original.
    overlaps = tuple(c.as_overlap() for c in copies if not c.holds(facts) or (c.is_longer and not original))
    if original is None:
        return Answer(asked, own, None, None, overlaps)
    # The original may be a confirmed copy of the file that matched.
    holders = sorted((c for c in copies if c.holds(facts)), key=lambda c: c.content.id != original.content_id)
    distance, relation = (round(holders[0].distance, 2), holders[0].relation) if holders else (None, None)
    return Answer(asked, own, original.path, distance, overlaps, relation=relation)
