"""Comparing two files, with no library."""

from dataclasses import dataclass, replace
from pathlib import Path

from twinsight.core.api.base import AnyPath, as_path
from twinsight.core.indexing.comparing import pair_kind
from twinsight.core.indexing.reading_task import read
from twinsight.core.matching import compare as matcher
from twinsight.core.matching.evidence import MATCHER_VERSION, UNRELATED
from twinsight.core.matching.subject import Subject
from twinsight.core.media import identity
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Decoder
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, Pair, Relation
from twinsight.core.review.explain import explain
from twinsight.core.signature.hashes import dhash_distance


@dataclass(frozen=True, slots=True)
class Comparison:
    """`alignment` maps the first file onto the second, and is None if they could not be lined up."""

    distance: float
    relation: Relation
    alignment: Alignment | None
    sentence: str
    dhash_distance: int | None


def compare(a: AnyPath, b: AnyPath) -> Comparison:
    """Compare two photos or videos in this process.

    A library can give a larger distance, when it has seen that many files share what these two do.
    """
    one, other = _subject(as_path(a)), _subject(as_path(b))
    first, second = _content(1, one), _content(2, other)
    bits = dhash_distance(one.signature.dhashes, other.signature.dhashes)
    alignment: Alignment | None
    if one.fingerprint == other.fingerprint and _digest(one) == _digest(other):
        first = second = replace(first, paths=(one.path, other.path))
        distance, relation, alignment, bits = 0.0, Relation.IDENTICAL, Alignment(), 0
    elif found := matcher.compare(one, other):
        distance, relation, alignment = found.distance, found.relation, found.alignment
    else:
        distance, relation, alignment = UNRELATED, Relation.UNRELATED, None
    pair = Pair(
        first, second, pair_kind(one, other), distance, bits, alignment, MATCHER_VERSION, None, relation
    )
    return Comparison(distance, relation, alignment, explain(pair, distance <= DEFAULT_THRESHOLD), bits)


def _subject(path: Path) -> Subject:
    try:
        if not path.is_file():
            raise UnreadableError("There is no such file.")
        reading = read(path, path.stat().st_size, Decoder.AUTO)
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from error
    assert reading.signed
    return Subject(path, reading.fingerprint, *reading.signed, digest=reading.digest)


def _content(number: int, file: Subject) -> Content:
    size = file.path.stat().st_size
    return Content(number, file.fingerprint, file.digest, size, file.facts, file.path, (file.path,))


def _digest(file: Subject) -> str:
    return file.digest or identity.digest(file.path)
