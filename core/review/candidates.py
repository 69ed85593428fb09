"""Candidate pairs beyond those that a scan proposes: ones that a person names, and a wider dHash search."""

import math
from collections.abc import Iterable

from twinsight.core.library import comparisons, lookup, settings, signatures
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
    new = comparisons.unlisted(library, (key for key in keys if key.a != key.b))
    for start in range(0, len(new), _BATCH):
        batch: dict[PairKey, int | None] = dict.fromkeys(new[start : start + _BATCH])
        signed = signatures.load(library, {end for key in batch for end in key})
        for key in batch:
            if key.a in signed and key.b in signed:
                batch[key] = dhash_distance(signed[key.a].dhashes, signed[key.b].dhashes)
        comparisons.request(library, batch)


def complete_to(library: Library, kind: Kind) -> int:
    """The dHash distance up to which every pair is a candidate. A wider search lapses when files arrive."""
    current = settings.read(library, f"{kind}.searched_among", 0) == lookup.latest_file(library, kind)
    return settings.read(library, f"{kind}.searched_to", 0) if current else dhash_search.COMPLETE_TO[kind]


def reach(library: Library, kind: Kind, threshold: Threshold) -> bool:
    """See that every pair within a threshold is a candidate. Returns whether that took a wider search."""
    radius = math.floor(threshold.value)
    if threshold.measure is not Measure.DHASH or radius <= complete_to(library, kind):
        return False
    latest, present = lookup.latest_file(library, kind), lookup.with_files(library)
    ids, hashes = signatures.dhashes(library, kind)
    here = [n for n, content_id in enumerate(ids.tolist()) if content_id in present]
    new: dict[PairKey, int | None] = {}
    for block in dhash_search.pairs_within(kind, ids[here], hashes[here], radius):
        found = {PairKey(a, b): bits for a, b, bits in block.tolist()}
        new |= {key: found[key] for key in comparisons.unlisted(library, found)}
        if len(new) > MOST_NEW_PAIRS:
            raise TwinsightError(
                f"A dHash threshold of {radius} takes in over {MOST_NEW_PAIRS:,} more pairs of {kind}s, "
                "which is too many to list. Choose a lower one."
            )
    with library.transaction():
        comparisons.request(library, new)
        settings.write(library, f"{kind}.searched_to", radius)
        settings.write(library, f"{kind}.searched_among", latest)
    return True
