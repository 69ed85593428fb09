"""Candidate pairs beyond those that a scan proposes: ones that a person names, and a wider dHash search."""

import math
from collections.abc import Iterable

from twinsight.core.library import lookup, proposals, settings, signatures
from twinsight.core.library.database import Library
from twinsight.core.matching.search import dhash_search
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Threshold
from twinsight.core.signature.hashes import dhash_distance

# The most pairs that one wider search may add. The next scan compares each, and past the valley their number
# doubles with every bit or two.
MOST_NEW_PAIRS = 100_000
# Signatures loaded at a time.
_BATCH = 500


def add(library: Library, keys: Iterable[PairKey]) -> None:
    """Make these pairs candidates, where they are not. The next scan compares them."""
    new = proposals.unknown(library, (key for key in keys if key.a != key.b))
    for start in range(0, len(new), _BATCH):
        ids = {end for key in new[start : start + _BATCH] for end in key}
        kinds, signed = lookup.kinds(library, ids), signatures.load(library, ids)
        for a, b in new[start : start + _BATCH]:
            bits = (
                dhash_distance(signed[a].dhashes, signed[b].dhashes) if a in signed and b in signed else None
            )
            proposals.save(library, kinds[a] if kinds[a] is kinds[b] else Kind.PHOTO, [(a, b, bits)])


def complete_to(library: Library, kind: Kind) -> int:
    """The dHash distance up to which every pair is a candidate. A wider search lapses when files arrive."""
    current = settings.read(library, f"{kind}.searched_among", "") == proposals.state(library, kind)
    return settings.read(library, f"{kind}.searched_to", 0) if current else dhash_search.COMPLETE_TO[kind]


def reach(library: Library, kind: Kind, threshold: Threshold) -> bool:
    """See that every pair within a threshold is a candidate. Returns whether that took a wider search."""
    radius = math.floor(threshold.value)
    if threshold.measure is not Measure.DHASH or radius <= complete_to(library, kind):
        return False
    state, present = proposals.state(library, kind), proposals.with_files(library)
    ids, hashes = signatures.dhashes(library, kind)
    here = [n for n, content_id in enumerate(ids.tolist()) if content_id in present]
    new: list[tuple[int, int, int | None]] = []
    for block in dhash_search.pairs_within(kind, ids[here], hashes[here], radius):
        found = {PairKey(a, b): bits for a, b, bits in block.tolist()}
        new += [(*key, found[key]) for key in proposals.unknown(library, found)]
        if len(new) > MOST_NEW_PAIRS:
            raise TwinsightError(
                f"A dHash threshold of {radius} takes in over {MOST_NEW_PAIRS:,} more pairs of {kind}s, "
                "which is too many to list. Choose a lower one."
            )
    with library.transaction():
        proposals.save(library, kind, new)
        settings.write(library, f"{kind}.searched_to", radius)
        settings.write(library, f"{kind}.searched_among", state)
    return True
