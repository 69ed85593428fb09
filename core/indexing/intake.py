"""Taking one new or changed file into the library, reading as little of it as will do."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from twinsight.core.indexing import recognition
from twinsight.core.indexing.line import MY_TURN, Steps
from twinsight.core.indexing.pairing import Pairing
from twinsight.core.indexing.reading import Reading, read
from twinsight.core.indexing.recognition import Arrival
from twinsight.core.indexing.tasks import Task
from twinsight.core.library import contents, files, keepers, links, pairs, problems, signatures
from twinsight.core.library.database import Library
from twinsight.core.library.files import File
from twinsight.core.matching.evidence import MATCHER_VERSION
from twinsight.core.media import identity
from twinsight.core.media.identity import Stamp, stamp_at
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder
from twinsight.core.model.pairs import PairKey

_CHANGED = "It changed while it was being read. The next scan tries again."


class Intake:
    """Also notes what it met: how many `links` to known files, whether any known content was
    `recognised` at a path, and whether a file's folder was `renamed` with the file left as it was.
    """

    def __init__(self, library: Library, pairing: Pairing, decoder: Decoder) -> None:
        self.links = 0
        self.recognised = self.renamed = False
        self._library = library
        self._pairing = pairing
        self._decoder = decoder
        # Sizes and fingerprints of the files in line, which the library does not know yet.
        self._in_line: Counter[int | str] = Counter()

    def take(self, path: Path) -> Steps[None]:
        if (arrival := recognition.arrival_at(path)) is None:
            return
        claims: list[int | str] = []
        try:
            yield from self._take(arrival, claims)
        except UnreadableError as error:
            self._refuse(arrival, str(error))
        for key in claims:
            self._in_line[key] -= 1
            if not self._in_line[key]:
                del self._in_line[key]

    def sign_again(self, content_id: int) -> Steps[None]:
        """Replace a signature of an earlier version."""
        if (file := recognition.intact_file(self._library, content_id)) is None:
            return
        try:
            reading = yield self._read(file.path, file.stamp)
        except UnreadableError as error:
            problems.save(self._library, file.path, str(error))
            return
        yield MY_TURN
        with self._library.transaction():
            contents.set_facts(self._library, content_id, reading.signed.facts)
            signatures.save(self._library, content_id, reading.signed.signature)
        self._pairing.add(content_id)

    def _take(self, arrival: Arrival, claims: list[int | str]) -> Steps[None]:
        reading = None
        if not recognition.same_file(self._library, arrival):
            reading = yield from self._read_ahead(arrival, claims)
        yield MY_TURN
        if known := recognition.same_file(self._library, arrival):
            self.recognised = True
            self.renamed |= not recognition.is_link(arrival, known)
            self._place(arrival, known.content_id, known)
            return
        reading = reading or Reading((yield Task(partial(identity.fingerprint, arrival.path))))
        twins = contents.digests_by_fingerprint(self._library, reading.fingerprint)
        content_id = None if reading.digest else recognition.by_fingerprint(self._library, arrival, twins)
        if twins and content_id is None:
            digest = reading.digest or (yield self._hash(arrival))
            reading = replace(reading, digest=digest)
            content_id = yield from recognition.by_digest(self._library, digest, twins)
        if content_id is not None:
            self.recognised = True
            self._place(arrival, content_id, recognition.former_self(self._library, arrival, content_id))
            return
        if reading.signed is None:
            reading = replace(reading, signed=(yield self._read(arrival.path, arrival.stamp)).signed)
        if touched := _only_touched(self._library, arrival, twins, reading):
            self._place(arrival, touched.content_id, touched)
            if reading.digest:
                contents.set_digest(self._library, touched.content_id, reading.digest)
        else:
            self._add(arrival, reading)

    def _read_ahead(self, arrival: Arrival, claims: list[int | str]) -> Steps[Reading]:
        """Do what the file's turn will most likely need. Only what happens in its turn decides."""
        size = arrival.stamp.size
        if self._claim(size, claims) and not contents.any_of_size(self._library, size):
            reading = cast(Reading, (yield self._read(arrival.path, arrival.stamp)))
            self._claim(reading.fingerprint, claims)
            return reading
        twin_in_line = self._in_line[size] == 2
        fingerprint = yield Task(partial(identity.fingerprint, arrival.path))
        twins = contents.digests_by_fingerprint(self._library, fingerprint)
        if twins:
            moved = recognition.by_fingerprint(self._library, arrival, twins) is not None
            return Reading(fingerprint, None if moved else (yield self._hash(arrival)))
        # The second file of a size is nearly always a copy of the first, whose fingerprint is yet to come.
        if not self._claim(fingerprint, claims) or twin_in_line:
            return Reading(fingerprint)
        return cast(Reading, (yield self._read(arrival.path, arrival.stamp)))

    def _claim(self, key: int | str, claims: list[int | str]) -> bool:
        """Note that a file in line has this size or fingerprint, and say whether it is the only one."""
        claims.append(key)
        self._in_line[key] += 1
        return self._in_line[key] == 1

    def _read(self, path: Path, stamp: Stamp) -> Task:
        return Task(partial(read, path, stamp.size, self._decoder), stamp.size)

    def _hash(self, arrival: Arrival) -> Task:
        return Task(partial(identity.digest, arrival.path), arrival.stamp.size)

    def _add(self, arrival: Arrival, reading: Reading) -> None:
        assert reading.signed
        library, size = self._library, arrival.stamp.size
        with library.transaction():
            content_id = contents.add(
                library, arrival.path, size, reading.fingerprint, reading.digest, reading.signed.facts
            )
            self._place(arrival, content_id, None)
            signatures.save(library, content_id, reading.signed.signature)
        self._pairing.add(content_id)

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
                keepers.carry_protection(library, former.path, path)

    def _refuse(self, arrival: Arrival, reason: str) -> None:
        if (stamp := stamp_at(arrival.path)) is None:
            return
        with self._library.transaction():
            contents.remove_file(self._library, arrival.path)
            if stamp == arrival.stamp:
                problems.save(self._library, arrival.path, reason, stamp if _lasting(arrival) else None)
            else:
                problems.save(self._library, arrival.path, _CHANGED)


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


def _lasting(arrival: Arrival) -> bool:
    """Whether the fault lies in a file's bytes. A lack of permission or a failing share may pass."""
    try:
        identity.fingerprint(arrival.path)
    except UnreadableError:
        return not arrival.stamp.size
    return True
