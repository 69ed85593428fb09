"""Hard negatives: files' nearest neighbours that are not their copies, spread over the library."""

from collections import Counter, defaultdict

import numpy as np

from twinsight.core.grouping import components
from twinsight.core.library import lookup, signatures, tally
from twinsight.core.library.database import Library
from twinsight.core.model.arrays import Array
from twinsight.core.model.exports import USUAL_NEGATIVES
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import candidates
from twinsight.core.signature.hashes import dhash_distances

# So that one scene cannot fill the queue, a picture and its copies are in at most this many pairs.
_MOST_USES = 2
# Neighbours are sought among this many hashes. More find nearer ones in a huge library, and take longer.
_POOL = 50_000
_CHOICES = 16


def queue(library: Library, count: int = USUAL_NEGATIVES) -> list[PairKey]:
    """`nearest`, made candidates so that they can be labelled."""
    candidates.add(library, keys := nearest(library, count))
    return keys


def nearest(library: Library, count: int) -> list[PairKey]:
    """Up to so many unlabelled pairs. Videos and photos take turns, as do all parts of the library."""
    photos, videos = (_of_kind(library, kind, count) for kind in (Kind.PHOTO, Kind.VIDEO))
    turns = sorted((n / len(keys), key) for keys in (photos, videos) for n, key in enumerate(keys))
    return [key for _, key in turns[:count]]


def _of_kind(library: Library, kind: Kind, count: int) -> list[PairKey]:
    """A file's nearest is the closest that could be lined up with it, or else the closest by dHash."""
    ids, hashes = signatures.dhashes(library, kind)
    pairs = tally.edges(library, kind)
    size = int(max(ids.max(initial=0), pairs.b.max(initial=0))) + 1
    copies = pairs.confirmed | (pairs.within & ~pairs.rejected)
    picture = components.roots(pairs.a[copies], pairs.b[copies], size)
    present = np.zeros(size, np.bool_)
    present[np.intersect1d(ids, list(lookup.with_files(library))).astype(np.int64)] = True
    # A multiplicative hash of the ids gives a shuffle that new files do not disturb.
    order = np.flatnonzero(present[ids])
    order = order[np.argsort(ids[order] * 2654435761 % 2**32)]
    pool = order[: _POOL // hashes.shape[1]]
    pool_ids, pool_hashes = ids[pool], hashes[pool]

    judged = set(map(PairKey.of, *(picture[end[pairs.labelled]].tolist() for end in (pairs.a, pairs.b))))
    lined_up = (picture[pairs.a] != picture[pairs.b]) & (pairs.distance < 100)
    lined_up = np.flatnonzero(lined_up & present[pairs.a] & present[pairs.b])
    alike = defaultdict(list)
    for row in lined_up[np.argsort(pairs.distance[lined_up], kind="stable")].tolist():
        alike[int(pairs.a[row])].append(int(pairs.b[row]))
        alike[int(pairs.b[row])].append(int(pairs.a[row]))

    found: list[PairKey] = []
    uses, asked = Counter[int](), set()
    for row in order.tolist():
        one = int(ids[row])
        if len(found) == count:
            break
        if (own := int(picture[one])) in asked or uses[own] == _MOST_USES:
            continue
        asked.add(own)
        bits = np.where(picture[pool_ids] == own, np.nan, dhash_distances(hashes[row], pool_hashes))
        for other in (*alike[one], *pool_ids[_smallest(bits)].tolist()):
            between = PairKey.of(own, int(picture[other]))
            if between not in judged and uses[int(picture[other])] < _MOST_USES:
                found.append(PairKey.of(one, other))
                judged.add(between)
                uses.update(between)
                break
    return found


def _smallest(values: Array) -> Array:
    """The places of the few smallest that are numbers, in order."""
    places = np.argpartition(values, min(_CHOICES, len(values) - 1))[:_CHOICES]
    places = places[~np.isnan(values[places])]
    return places[np.lexsort((places, values[places]))]
