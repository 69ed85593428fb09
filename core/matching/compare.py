"""Comparing two files, from their signatures' first guesses to evidence."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from twinsight.core.matching.align.hypotheses import PIECE, Hypothesis, hypotheses, rect_to_rect
from twinsight.core.matching.evidence import Evidence
from twinsight.core.matching.measure.overlap import repeats_part_of
from twinsight.core.matching.pages import compare_pages
from twinsight.core.matching.photos import compare_photos, compare_with_frames
from twinsight.core.matching.subject import Subject
from twinsight.core.matching.videos import compare_videos
from twinsight.core.model.alignment import Extent, Geometry
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Relation
from twinsight.core.signature.hashes import dhash_distance, slot_times
from twinsight.core.signature.signature import ORIENTED

# A set of matching views weaker than this is not worth decoding for.
_WEAKEST_HYPOTHESIS = 0.15
# Files with many views have more matches by chance.
_WEAKEST_A_VIEW = 0.003
_WEAKEST_ORIENTED = 0.4
# Files whose dHashes differ by at most this many bits a frame are worth laying over each other as they are.
_PLAINLY_ALIKE_BITS = 16
# A guess that differs from an earlier one by less than this share of the frame is left out.
_SAME_GUESS = 0.05


def compare(a: Subject, b: Subject) -> Evidence | None:
    """None when they have nothing in common. Swapping the files only swaps the result."""
    if _order(b) < _order(a):
        found = compare(b, a)
        return found and found.swapped()
    if b.facts.kind is Kind.PHOTO and max(a.facts.pages, b.facts.pages) > 1:
        return compare_pages(a, b, compare)
    if b.facts.kind is Kind.PHOTO:
        return compare_photos(a, b, chain(_guesses(a, b), _oriented_guesses(a, b)))
    method = compare_videos if a.facts.kind is Kind.VIDEO else compare_with_frames
    best = None
    for hypothesis in _guesses(a, b):
        found = method(a, b, hypothesis)
        if found and (best is None or _is_better(found, best)):
            best = found
        # Another geometry can only help while the pictures have not been lined up well.
        if best and (best.relation is not Relation.VARIANT or best.lined_up):
            break
    return best


def _is_better(found: Evidence, best: Evidence) -> bool:
    """An intro that zooms also matches itself at another size and time, where it would pass for a clip."""
    return found.distance < best.distance and not (
        best.alignment.extent is Extent.OVERLAP
        and repeats_part_of(found.alignment.segments, best.alignment.segments)
    )


def _order(subject: Subject) -> tuple[float, int, str]:
    """The shorter or smaller file is A, on whose pixels the other is drawn."""
    return subject.facts.duration or 0.0, subject.facts.width * subject.facts.height, subject.key


def _oriented_guesses(a: Subject, b: Subject) -> Iterator[Hypothesis]:
    ours, theirs = (side.signature.views[side.signature.views["turn"] >= ORIENTED] for side in (a, b))
    yield from hypotheses(ours, theirs, _WEAKEST_ORIENTED, most=1)


def _guesses(a: Subject, b: Subject) -> Iterator[Hypothesis]:
    """One at a time, since the first is mostly right."""
    views = [side.signature.views[side.signature.views["turn"] < ORIENTED] for side in (a, b)]
    sizes = [min(len(each), PIECE) for each in views]
    given = []
    for guess in hypotheses(
        views[0], views[1], _WEAKEST_HYPOTHESIS + _WEAKEST_A_VIEW * (sizes[0] * sizes[1]) ** 0.5
    ):
        given.append(guess.geometry)
        yield guess
    bits = dhash_distance(a.signature.dhashes, b.signature.dhashes)
    if bits is not None and bits <= _PLAINLY_ALIKE_BITS * len(a.signature.dhashes):
        times = [slot_times(subject.facts.duration or 0.0)[2:5] for subject in (a, b)]
        plain = [rect_to_rect(a.signature.picture, b.signature.picture, np.eye(2))]
        for geometry in plain + [Geometry()] * (b.facts.kind is Kind.PHOTO):
            if not geometry.is_among(given, _SAME_GUESS):
                given.append(geometry)
                yield Hypothesis(geometry, 0.0, np.column_stack([*times, np.ones(3)]))
