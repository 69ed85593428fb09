"""Exact search by `dhash_distance`.

That distance is the mean over informative slots, scaled up. So a pair within a radius has an informative
slot within that radius divided by the number of slots, and indexing each slot by itself loses nothing.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from twinsight.core.matching.search import entries
from twinsight.core.matching.search.hamming import HammingIndex
from twinsight.core.matching.search.index import Reach, SearchIndex
from twinsight.core.matching.search.segment import TABLES
from twinsight.core.model.arrays import Array
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import dhash_distances

# A scan finds every pair up to these distances. The search costs the same as for the default thresholds.
COMPLETE_TO = {Kind.VIDEO: 47, Kind.PHOTO: 5}
# Pairs this many bits a slot apart are kept too, where the same look-up meets them. Chance matches double
# with each bit, so it is one bit less for each doubling of the index past so many codes.
_KEPT_BITS, _KEPT_AMONG = 11, 80_000
# Copies of one picture share a bucket. So many of them are enough to find the closest.
_DEEPEST, _CROWDING = 2048, 64
# Signatures looked up at once: more are quicker, until their hits no longer fit the processor's cache.
_QUERY_BLOCK = 8192


def near(
    index: SearchIndex, hashes: Array, radius: int, hashes_of: Callable[[list[int]], tuple[Array, Array]]
) -> list[int]:
    """The contents within `radius` of one file's hashes, and some past it, closest first.

    `hashes_of` gives the ids of those contents that are of this kind, and their stored hashes.
    """
    slots = len(hashes)
    bits = _KEPT_BITS - math.log2(max(1, index.size / _KEPT_AMONG))
    keep = max(radius, math.ceil(bits * slots) - 1)
    _, codes, turns = entries.hashed(hashes, np.array([slots]))
    reach = Reach(keep // slots, radius // slots // TABLES, _DEEPEST, _DEEPEST, _CROWDING)
    hits = index.near(codes, entries.space(turns), reach)
    if not (met := sorted(set(hits.ids[hits.turns == turns[hits.queries]].tolist()))):
        return []
    ids, theirs = hashes_of(met)
    distances = dhash_distances(hashes, theirs)
    closest: list[int] = ids[np.lexsort((ids, distances))[: np.count_nonzero(distances <= keep)]].tolist()
    return closest


def pairs_within(kind: Kind, ids: Array, hashes: Array, radius: int) -> Iterator[Array]:
    """Every pair within `radius`, once, in blocks of rows: the lower id, the higher id, their distance."""
    count, slots = hashes.shape
    owners, codes, _ = entries.hashed(hashes.ravel(), np.full(count, slots))
    index = HammingIndex(codes)
    # A wide radius meets a large share of all pairs on the way, so fewer are looked up at once.
    block = _QUERY_BLOCK if radius <= COMPLETE_TO[kind] else max(1, (1 << 22) // max(1, hashes.size))
    for start in range(0, count, block):
        low, high = np.searchsorted(owners, [start, start + block])
        asked, held = index.near(codes[low:high], radius // slots)
        a, b = np.divmod(np.unique(owners[low + asked].astype(np.int64) * count + owners[held]), count)
        distances = dhash_distances(hashes[a], hashes[b])
        close = (distances <= radius) & (ids[a] < ids[b])
        yield np.column_stack([ids[a[close]], ids[b[close]], distances[close].astype(np.int64)])
