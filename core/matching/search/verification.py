"""Spatial verification (Philbin et al., 2007) of many files at once, from their stored views.

Each of a file's closest matches gives a whole geometry, since views have a place, a size and a turn. The file
scores the weight of the matches that agree with the best of those. Matches met by chance seldom agree.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from twinsight.core.matching.align.hypotheses import SIMILAR_BITS, agreeing, places, weight
from twinsight.core.matching.search.segment import runs
from twinsight.core.model.arrays import Array
from twinsight.core.signature.signature import ORIENTED, SKETCH, TURNS, VIEW

# Each kind of view.
UPRIGHT_KIND, SKETCH_KIND, ORIENTED_KIND = range(3)
# The weight of a match by its views' kind and their bits apart. Oriented views meet by chance more often, and
# sketches are near only in plain copies.
_BITS = np.arange(SIMILAR_BITS + 1)
WEIGHTS = weight(_BITS) * np.array([_BITS >= 0, _BITS <= 13, np.full(len(_BITS), 1 / 1.4)])
# Upright and oriented views show the same keypoints, so the weaker of the two kinds adds only this share.
_OTHER_KIND = 0.5
# Matches of each kind whose geometry is tried, for each file.
_TRIED = 4
_COMPARED_AT_ONCE = 1 << 18


class Agreed(NamedTuple):
    """For each file: the weight of its matches that agree, the same by their rarity, and its sketches'."""

    weight: Array
    rare_weight: Array
    sketch_weight: Array
    upright_views: Array


def kind_of(turns: Array) -> Array:
    return (turns >= SKETCH).astype(np.int64) + (turns >= ORIENTED)


def first_of_each(keys: Array) -> Array:
    return np.unique(keys, return_index=True)[1]


def verify(ours: Array, others: Sequence[Array], rarity: Array) -> Agreed:
    """`rarity` has a row for each of our views, and a column for each number of bits apart."""
    count, theirs = len(others), np.frombuffer(b"".join([each.tobytes() for each in others]), VIEW)
    owners, kinds = np.repeat(np.arange(count), [len(each) for each in others]), kind_of(theirs["turn"])
    a, b, bits = _matches(ours, theirs, kinds, owners)
    groups, weights = owners[b] * len(WEIGHTS) + kinds[b], WEIGHTS[kinds[b], bits]

    sizes = np.bincount(groups, minlength=count * len(WEIGHTS))
    starts = sizes.cumsum() - sizes
    tried = np.flatnonzero(np.arange(len(groups)) - starts[groups] < _TRIED)
    trial = np.repeat(np.arange(len(tried)), sizes[groups[tried]])
    other = runs(starts[groups[tried]], sizes[groups[tried]])
    agree = _agree(ours.take(a), theirs.take(b), tried[trial], other)
    best = np.zeros((2, len(sizes)))
    for row, each in zip(best, (weights, weights * rarity[a, bits]), strict=True):
        np.maximum.at(row, groups[tried], np.bincount(trial, each[other] * agree, len(tried)))
    upright, sketches, oriented = best.reshape(2, count, len(WEIGHTS)).transpose(2, 0, 1)
    plain, rare = np.maximum(upright, oriented) + _OTHER_KIND * np.minimum(upright, oriented)
    return Agreed(plain, rare, sketches[0], np.bincount(owners[kinds == UPRIGHT_KIND], minlength=count))


def _matches(ours: Array, theirs: Array, kinds: Array, owners: Array) -> tuple[Array, Array, Array]:
    """Positions of similar views and their bits apart: by file and kind, closest first.

    A view has at most one partner in each file, since a still scene repeats its views.
    """
    found, our_kinds = [np.zeros((3, 0), np.int64)], kind_of(ours["turn"])
    for kind in set(our_kinds.tolist()):
        rows, every = np.flatnonzero(our_kinds == kind), np.flatnonzero(kinds == kind)
        step = 1 + _COMPARED_AT_ONCE // len(rows)
        for start in range(0, len(every), step):
            columns = every[start : start + step]
            bits = np.bitwise_count(ours["code"][rows, None] ^ theirs["code"][columns]).ravel()
            close = np.flatnonzero(bits <= SIMILAR_BITS)
            found.append(np.array([rows[close // len(columns)], columns[close % len(columns)], bits[close]]))
    matches = np.concatenate(found, axis=1)
    matches = matches[:, np.argsort(matches[2].astype(np.uint8), kind="stable")]
    matches = matches[:, np.sort(first_of_each(matches[1]))]
    matches = matches[:, np.sort(first_of_each(owners[matches[1]] * len(ours) + matches[0]))]
    a, b, bits = matches[:, np.argsort(owners[matches[1]] * len(WEIGHTS) + kinds[matches[1]], kind="stable")]
    return a, b, bits


def _agree(a: Array, b: Array, one: Array, other: Array) -> Array:
    """Whether each `other` match of the views `a` and `b` fits the geometry of the `one`."""
    (at_a, size_a), (at_b, size_b) = places(a), places(b)
    turns = np.einsum("nij,nkj->nik", TURNS[b["turn"]], TURNS[a["turn"]])
    linear = size_b[:, :, None] * turns / size_a[:, None, :]
    scale = np.log(size_b.prod(1) / size_a.prod(1)) / 2
    moved = np.einsum("nij,nj->ni", linear[one], at_a[other] - at_a[one])
    off = moved - (at_b[other] - at_b[one])
    cosines = np.einsum("nij,nij->n", turns[one], turns[other]) / 2
    oriented = a["turn"][one] >= ORIENTED
    return agreeing(np.hypot(*off.T), np.hypot(*moved.T), cosines, scale[one] - scale[other], oriented)
