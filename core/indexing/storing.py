"""Storing a new or changed file in the library, reading as little of it as will do."""

from collections import defaultdict
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from twinsight.core.indexing import recognition
from twinsight.core.indexing.reading_task import Reading, read, read_digest
from twinsight.core.indexing.recognition import Arrival
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.jobs.tasks import Runner, Task
from twinsight.core.library import contents, files, keepers, links, pairs, problems, signatures
from twinsight.core.library.database import Library
from twinsight.core.library.files import File
from twinsight.core.matching.evidence import MATCHER_VERSION
from twinsight.core.media.identity import stamp_at
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder
from twinsight.core.model.pairs import PairKey

_CHANGED = "It changed while it was being read. The next scan tries again."


class Writer:
    """Also notes what it met: how many `links` to known files, whether any known content was
    `recognised` at a path, and whether a file's folder was `renamed` with the file left as it was.
    """

    def __init__(self, library: Library, runner: Runner, decoder: Decoder) -> None:
        self.links = 0
        self.recognised = self.renamed = False
        self._library = library
        self._runner = runner
        self._decoder = decoder
        # By size, the files between `task_for` and `store`, which the library does not know yet.
        self._unstored: dict[int, list[Arrival]] = defaultdict(list)

    def sign_outdated(self, job: Job) -> None:
        library = self._library
        if outdated := signatures.outdated(library):
            job.begin(Stage.READING, len(outdated))
        present = filter(None, (recognition.intact_file(library, content_id) for content_id in outdated))
        for done, (file, reading) in enumerate(self._runner.in_order(present, self._sign), 1):
            if error := reading.exception():
                problems.save(library, file.path, str(error))
            else:
                with library.transaction():
                    contents.set_facts(library, file.content_id, reading.result().signed.facts)
                    signatures.save(library, file.content_id, reading.result().signed.signature)
            job.advance(done)

    def task_for(self, arrival: Arrival) -> Task[Reading] | None:
        """What `store` will most likely need, to be done ahead: nothing, a digest, or a signature too."""
        library, same_size = self._library, self._unstored[arrival.stamp.size]
        earlier = list(same_size)
        same_size.append(arrival)
        if recognition.same_file(library, arrival):
            return None
        if earlier or contents.any_of_size(library, arrival.stamp.size):
            if twins := contents.digests_by_fingerprint(library, arrival.fingerprint):
                return None if recognition.by_fingerprint(library, arrival, twins) else _hash(arrival)
            if twin := next((one for one in earlier if one.fingerprint == arrival.fingerprint), None):
                return None if arrival.inode and twin.inode == arrival.inode else _hash(arrival)
        return self._sign(arrival)

    def store(self, arrival: Arrival, reading: Future[Reading | None]) -> int | None:
        """Take a file in, or list it under Problems. Returns its content's id if that is new."""
        self._unstored[arrival.stamp.size].remove(arrival)
        if not self._unstored[arrival.stamp.size]:
            del self._unstored[arrival.stamp.size]
        try:
            return self._store(arrival, reading.result())
        except UnreadableError as error:
            self._refuse(arrival, str(error))
            return None

    def _store(self, arrival: Arrival, reading: Reading | None) -> int | None:
        """Try the cheapest explanation first. What `task_for` did not foresee is read now."""
        library, run = self._library, self._runner.result

        # A link to a known file, or a file whose folder was renamed.
        if known := recognition.same_file(library, arrival):
            self.recognised = True
            self.renamed |= not recognition.is_link(arrival, known)
            self._place(arrival, known.content_id, known)
            return None

        # Known bytes: a file that moved, came back or was copied.
        reading = reading or Reading(arrival.fingerprint)
        twins = contents.digests_by_fingerprint(library, reading.fingerprint)
        content_id = None if reading.digest else recognition.by_fingerprint(library, arrival, twins)
        if twins and content_id is None:
            reading = replace(reading, digest=reading.digest or run(_hash(arrival)).digest)
            digests = recognition.digests(library, reading.fingerprint, True, lambda f: run(_hash(f)).digest)
            content_id = next((n for n, digest in digests.items() if digest == reading.digest), None)
        if content_id is not None:
            self.recognised = True
            self._place(arrival, content_id, recognition.known_file(library, arrival, content_id))
            return None

        # A large video whose date alone has changed, or else new content.
        if reading.signed is None:
            signed = run(self._sign(arrival))
            reading = replace(signed, digest=reading.digest or signed.digest)
        if touched := _only_touched(library, arrival, twins, reading):
            self._place(arrival, touched.content_id, touched)
            if reading.digest:
                contents.set_digest(library, touched.content_id, reading.digest)
            return None
        return self._add(arrival, reading)

    def _sign(self, file: Arrival | File) -> Task[Reading]:
        return Task(partial(read, file.path, file.stamp.size, self._decoder), file.stamp.size)

    def _add(self, arrival: Arrival, reading: Reading) -> int:
        assert reading.signed
        library, size = self._library, arrival.stamp.size
        with library.transaction():
            content_id = contents.add(
                library, arrival.path, size, reading.fingerprint, reading.digest, reading.signed.facts
            )
            self._place(arrival, content_id, None)
            signatures.save(library, content_id, reading.signed.signature)
        return content_id

    def _place(self, arrival: Arrival, content_id: int, former: File | None) -> None:
        """Say that the arrival holds a content: as a file of its own, or as a known one."""
        library, path = self._library, arrival.path
        if stamp_at(path) != arrival.stamp:
            raise UnreadableError(_CHANGED)
        with library.transaction():
            problems.clear(library, path)
            if former is None:
                contents.add_file(library, content_id, path, *arrival.stamp, arrival.inode)
                if len(files.holding(library, content_id, 2)) > 1:
                    kind = contents.kind_of(library, content_id)
                    pairs.save(
                        library, PairKey(content_id, content_id), kind, 0, 0, Alignment(), MATCHER_VERSION
                    )
            elif recognition.is_link(arrival, former) and recognition.keeps_its_name(former, path):
                contents.remove_file(library, path)
                self.links += 1
            else:
                files.move(library, former, path, arrival.stamp, arrival.inode)
                keepers.carry_folder_rules(library, former.path, path)

    def _refuse(self, arrival: Arrival, reason: str) -> None:
        if (stamp := stamp_at(arrival.path)) is None:
            return
        with self._library.transaction():
            contents.remove_file(self._library, arrival.path)
            if stamp == arrival.stamp:
                # A fault in the bytes lasts. A lack of permission or a failing share may pass.
                lasting = arrival.fingerprint or not stamp.size
                problems.save(self._library, arrival.path, reason, stamp if lasting else None)
            else:
                problems.save(self._library, arrival.path, _CHANGED)


def _hash(file: Arrival | File) -> Task[Reading]:
    return Task(partial(read_digest, file.path), file.stamp.size)


def _only_touched(
    library: Library, arrival: Arrival, twins: dict[int, str | None], reading: Reading
) -> File | None:
    """The known file at this path, if it has no digest to tell by, but the same samples and signature.

    Never one with a label, which may pass only to the very same bytes.
    """
    here = files.at(library, arrival.path)
    if not (here and reading.signed) or twins.get(here.content_id, "") is not None:
        return None
    stored = signatures.load(library, [here.content_id]).get(here.content_id)
    same = stored and stored.key(reading.fingerprint) == reading.signed.signature.key(reading.fingerprint)
    return here if same and not links.touching(library, [here.content_id]) else None
