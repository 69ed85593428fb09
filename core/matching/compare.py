"""Comparing two files."""

from twinsight.core.matching.evidence import Evidence
from twinsight.core.matching.subject import Subject
from twinsight.core.model.alignment import Alignment, Segment
from twinsight.core.signature.hashes import dhash_distance


def compare(a: Subject, b: Subject) -> Evidence | None:
    """None when they have nothing in common."""
    bits = dhash_distance(a.signature.dhashes, b.signature.dhashes)
    if bits is None:
        return None
    segments = (
        (Segment(0, a.facts.duration, 0, b.facts.duration),) if a.facts.duration and b.facts.duration else ()
    )
    return Evidence(Alignment(segments=segments), min(100.0, 4 * bits / len(a.signature.dhashes)))
