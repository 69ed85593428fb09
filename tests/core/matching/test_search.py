from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from twinsight.core.matching.search import dhash_search, entries, view_search
from twinsight.core.matching.search.dhash_search import COMPLETE_TO, pairs_within
from twinsight.core.matching.search.index import Reach, SearchIndex
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import dhash_distance, dhash_distances
from twinsight.core.signature.signature import VIEW

SEEDS = st.integers(0, 2**32)


def clustered(seed, count, slots):
    """Families of hashes a few bits apart, some with blank slots."""
    rng = np.random.default_rng(seed)
    parents = rng.integers(0, 2**64, (count // 20 + 1, slots), np.uint64)
    flips = rng.random((count, slots, 64)) < rng.uniform(0, 0.09, (count, 1, 1))
    hashes = (
        parents[rng.integers(len(parents), size=count)] ^ np.packbits(flips, axis=2).view(np.uint64)[..., 0]
    )
    return np.where(rng.random((count, slots)) < rng.choice([0, 0.1, 0.7], (count, 1)), np.uint64(5), hashes)


@settings(max_examples=25)
@given(SEEDS, st.sampled_from([Kind.VIDEO, Kind.PHOTO]), st.integers(1, 900), st.sampled_from([1, 1, 1.7, 4]))
def test_the_index_loses_no_pair_that_brute_force_finds(seed, kind, count, widening):
    hashes, radius = clustered(seed, count, 8 if kind is Kind.VIDEO else 1), int(COMPLETE_TO[kind] * widening)
    distances = dhash_distances(hashes[:, None], hashes[None])
    wanted = {(a, b, distances[a, b]) for a, b in np.argwhere(np.triu(distances <= radius, 1))}
    found = [
        tuple(row) for block in pairs_within(kind, np.arange(count), hashes, radius) for row in block.tolist()
    ]
    assert len(found) == len(wanted) and set(found) == wanted


@settings(max_examples=6)
@given(SEEDS, st.sampled_from([(1, 5), (1, 12), (8, 47), (8, 100)]))
def test_nor_does_it_when_files_come_one_by_one(seed, case):
    slots, radius = case
    hashes, index, found = clustered(seed, 120, slots), SearchIndex(), set()
    for number, row in enumerate(hashes):
        near = dhash_search.near(index, row, radius, lambda ids: (np.array(ids), hashes[ids]))
        found |= {(other, number) for other in near}
        index.add(entries.of([number], [row.tobytes()], [b""]))
    rows = hashes.tolist()
    distances = {(a, b): dhash_distance(rows[a], rows[b]) for a, b in combinations(range(120), 2)}
    assert found >= {pair for pair, bits in distances.items() if bits is not None and bits <= radius}
    assert all(distances[pair] <= max(radius, 11 * slots) for pair in found)


def views_with(codes, seed=0):
    """Upright views at random places."""
    views = np.zeros(len(codes), VIEW)
    views["code"], views["w"], views["h"] = codes, 0.2, 0.2
    views["x"], views["y"] = np.random.default_rng(seed).random((2, len(codes)))
    return views


def indexed(photos, step=None):
    index, ids = SearchIndex(), list(photos)
    for start in range(0, len(ids), step or len(ids)):
        part = ids[start : start + (step or len(ids))]
        index.add(entries.of(part, [b""] * len(part), [photos[n].tobytes() for n in part]))
    return index


def likeliest(views, photos):
    return list(view_search.near(indexed(photos), views, lambda _: photos))


def random_codes(seed, count):
    return np.random.default_rng(seed).integers(0, 2**64, count, np.uint64)


@settings(max_examples=10)
@given(SEEDS, st.integers(3, 300), st.sampled_from([2, 1000]))
def test_hits_do_not_depend_on_how_the_index_grew_even_where_buckets_are_sampled(seed, step, depth):
    codes = clustered(seed, 6000, 1)[:, 0]
    photos, reach = dict(enumerate(map(views_with, codes.reshape(300, -1)))), Reach(13, 1, 8, depth, 0)
    at_once, in_steps = (
        indexed(photos, each).near(codes[:600], np.zeros(600, int), reach) for each in (None, step)
    )
    assert len(set(at_once.queries.tolist())) > 300
    np.testing.assert_array_equal(at_once, in_steps)


def test_a_copy_comes_first_in_a_crowd_whether_its_original_is_early_or_late():
    template = random_codes(0, 30)
    photos = {n: views_with(np.append(template, random_codes(n, 6))) for n in range(1, 1500)}
    for original in (1, 700, 1499):
        copy = photos[original].copy()
        copy["code"][30:] ^= np.uint64(0x0101_0101_0101_0001)
        assert likeliest(copy, photos)[0] == original


def test_a_picture_with_thousands_of_copies_still_finds_some():
    views = views_with(random_codes(0, 36))
    assert len(likeliest(views[:12], dict.fromkeys(range(3000), views))) >= 32


def test_views_that_agree_on_a_geometry_outrank_more_that_do_not():
    views = views_with(random_codes(0, 36))
    cropped = views[:6].copy()
    for name in "xywh":
        cropped[name] *= 1.4
    assert likeliest(views, {1: views_with(views["code"][10:22], seed=1), 2: cropped}) == [2, 1]


def test_a_clip_is_found_in_any_piece_of_a_long_video():
    film = views_with(random_codes(0, 3000))
    assert likeliest(film[2500:2510], {1: film, 2: views_with(random_codes(1, 3000))}) == [1]
    assert likeliest(film, {1: views_with(random_codes(1, 36)), 2: film[2500:2510]}) == [2]
