"""Any two files as a pair to look at, whether or not a scan has compared them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.tasks import Task, run_in_order
from twinsight.core.jobs.workers import Workers
from twinsight.core.library import contents, pairs, signatures
from twinsight.core.library.database import Library
from twinsight.core.matching.evidence import UNRELATED, Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Pair, PairKey, Relation
from twinsight.core.review import cards
from twinsight.core.review.cards import Card


def stored(library: Library, files: Sequence[tuple[int, Path]]) -> Card:
    """Each file is a content's id and where it lies. The pair has no distance if none is stored."""
    (a, a_path), (b, b_path) = sorted(files, key=lambda file: file[0])
    known = contents.load(library, [a, b])
    one = replace(known[a], path=a_path, paths=(a_path, b_path) if a == b else (a_path,))
    other = one if a == b else replace(known[b], path=b_path, paths=(b_path,))
    kind = Kind.VIDEO if one.facts.kind is other.facts.kind is Kind.VIDEO else Kind.PHOTO
    pair = Pair(one, other, kind, None, None, None, 0, None)
    if listed := pairs.load(library, [PairKey(a, b)]):
        pair = replace(listed[0], a=one, b=other)
    elif a == b:
        pair = replace(
            pair, distance=0.0, dhash_distance=0, alignment=Alignment(), relation=Relation.IDENTICAL
        )
    return cards.of_pairs(library, [pair])[0]


def compared(library: Library, pair: Pair, workers: Workers, job: Job) -> Card:
    """Compare the two now. The result is not stored: looking adds no pair to the queue."""
    signed = signatures.load(library, pair.key)
    if len(signed) < 2:
        raise UnreadableError("They have to be scanned again before they can be compared.")
    a, b = (Subject(c.path, c.fingerprint, c.facts, signed[c.id], digest=c.digest) for c in pair.sides)
    (found,) = run_in_order(workers, [Task(partial(_compare, a, b), pair.a.size + pair.b.size)], job)
    if isinstance(found, UnreadableError):
        raise found
    if found:
        pair = replace(pair, distance=found.distance, alignment=found.alignment, relation=found.relation)
    else:
        pair = replace(pair, distance=UNRELATED, relation=Relation.UNRELATED)
    return cards.of_pairs(library, [pair])[0]


def _compare(a: Subject, b: Subject) -> Evidence | None:
    from twinsight.core.matching.compare import compare  # Only a worker loads the decoders.

    return compare(a, b)
