"""From two files to their lineage."""

import numpy as np

from twinsight.core.grouping.lineage import compression, edits
from twinsight.core.grouping.lineage.decision import decide
from twinsight.core.grouping.lineage.frames import matching_frames
from twinsight.core.grouping.lineage.pictures import Measures, Picture, read_picture
from twinsight.core.grouping.lineage.registration import Matrix, register
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.lineage import Lineage


def trace(a: Content, b: Content, alignment: Alignment | None) -> Lineage:
    """Decodes both files, so it belongs in a worker, and may raise UnreadableError.

    Without an alignment, each whole file is laid over the other. Swapping the files only swaps the result.
    """
    if a.facts.kind is not b.facts.kind:
        return Lineage()
    if (b.fingerprint, b.path) < (a.fingerprint, a.path):
        return trace(b, a, alignment and alignment.swapped()).swapped()
    return decide(*measure(a, b, alignment or Alignment()))


def measure(a: Content, b: Content, alignment: Alignment) -> tuple[Measures, Measures]:
    """Each file's measures against the other. A video's are the means over a few frames."""
    # Rounded, so that an alignment which was swapped twice gives the same result.
    guess = np.array([*alignment.geometry, 1]).reshape(3, 3).round(6)
    if a.facts.kind is Kind.PHOTO:
        return _measure(read_picture(a), read_picture(b), guess)
    moments = [_measure(*pair, guess) for pair in matching_frames(a, b, alignment.segments, guess)]
    of_a, of_b = (
        {name: float(np.mean([moment[name] for moment in side])) for name in side[0]}
        for side in zip(*moments, strict=True)
    )
    return of_a, of_b


def _measure(a: Picture, b: Picture, guess: Matrix) -> tuple[Measures, Measures]:
    a_to_b = register(a.luma, b.luma, guess)
    return _one_side(a, b, a_to_b), _one_side(b, a, np.linalg.inv(a_to_b))


def _one_side(own: Picture, other: Picture, to_other: Matrix) -> Measures:
    seen, untouched = edits.measure(own, other, to_other)
    return own.measures | seen | compression.measure(own, other, to_other, untouched)
