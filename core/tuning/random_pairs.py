"""A sample of random pairs, which shows where unrelated files lie on a scale."""

from dataclasses import dataclass

import numpy as np

from twinsight.core.library import signatures, tally
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Counts, Scale
from twinsight.core.model.pairs import Measure
from twinsight.core.signature.hashes import dhash_distances
from twinsight.core.tuning.strata import Shares

# More random pairs show more of their thin lower tail. A `distance` costs a look-up each.
_SAMPLE = {Measure.DISTANCE: 2_000, Measure.DHASH: 100_000}


@dataclass(frozen=True, eq=False)
class RandomPairs:
    """`counts` are of the sample at each step, and `expected` the same for all pairs of the library."""

    counts: Counts
    expected: Shares


def sample(library: Library, scale: Scale) -> RandomPairs:
    """Two files that are no candidates have nothing in common, which is a `distance` of 100."""
    ids, hashes = signatures.dhashes(library, scale.kind)
    every = len(ids) * (len(ids) - 1) // 2
    size = min(_SAMPLE[scale.measure], every)
    if size == every:
        one, other = np.triu_indices(len(ids), 1)
    else:
        rng = np.random.default_rng(0)
        one = rng.integers(len(ids), size=size)
        other = (one + rng.integers(1, len(ids), size=size)) % len(ids)
    if scale.measure is Measure.DHASH:
        values = dhash_distances(hashes[one], hashes[other])
        counts = scale.count(values[~np.isnan(values)])
    else:
        counts = scale.count(tally.distances(library, np.sort([ids[one], ids[other]], axis=0).T.tolist()))
        counts[-1] += size - counts.sum()
    return RandomPairs(counts, counts.astype(np.float64) * (every / max(size, 1)))
