from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from twinsight.core.library.database import Library
from twinsight.core.matching.search.dhash_search import COMPLETE_TO, DhashIndex, pairs_within
from twinsight.core.matching.search.hamming import HammingIndex
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import dhash_distance, dhash_distances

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


@settings(max_examples=5)
@given(SEEDS)
def test_nor_does_it_when_files_come_one_by_one(seed):
    hashes, index, found = clustered(seed, 200, 8), DhashIndex(Kind.VIDEO), set()
    for number, row in enumerate(hashes[:, None]):
        found |= {(other, number) for other in index.near(row, 40).ids.tolist()}
        index.add(np.array([number]), row)
    rows = hashes.tolist()
    distances = {(a, b): dhash_distance(rows[a], rows[b]) for a, b in combinations(range(200), 2)}
    assert found == {pair for pair, distance in distances.items() if distance is not None and distance <= 40}


@settings(max_examples=10)
@given(SEEDS, st.integers(1, 3000))
def test_a_search_past_the_exact_radius_does_not_depend_on_how_the_index_grew(seed, step):
    codes = clustered(seed, 3000, 1)[:, 0]
    at_once, in_steps = HammingIndex(4), HammingIndex(4)
    at_once.add(codes)
    for start in range(0, len(codes), step):
        in_steps.add(codes[start : start + step])
    np.testing.assert_array_equal(
        *(index.near(codes[:50], 13, probe_radius=1) for index in (at_once, in_steps))
    )


def test_a_saved_index_is_used_and_grows_but_never_serves_another_library(shelf, home, monkeypatch):
    monkeypatch.setattr("twinsight.core.indexing.candidates._SAVE_AFTER", 20)
    for seed in range(20):
        shelf.photo(f"{seed}.jpg", seed)
    shelf.scan()
    (saved,) = home.glob("cache/*/search/*")
    before = saved.stat().st_mtime_ns
    for name, seed in (("3-copy", 3), ("new", 50), ("new-copy", 50)):
        shelf.photo(f"{name}.jpg", seed, quality=60 + len(name))
        shelf.scan()
    assert set(shelf.pairs()) == {("3-copy.jpg", "3.jpg"), ("new-copy.jpg", "new.jpg")}
    assert saved.stat().st_mtime_ns == before

    shelf.library.close()
    shelf.library.path.unlink()
    with Library(shelf.library.path) as shelf.library:
        shelf.scan(shelf / "new.jpg")
        shelf.scan(shelf / "new-copy.jpg")
        assert set(shelf.pairs()) == {("new-copy.jpg", "new.jpg")}
