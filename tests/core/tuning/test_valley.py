import json

import numpy as np
import pytest

from tests.core.tuning.test_tuning import add_hashed, threshold
from tests.rows import add_content, add_pair


def add_pairs(library, distances, bits=None):
    with library.transaction():
        for n, distance in enumerate(distances):
            a, b = (add_content(library, f"/{distance}-{n}{side}.jpg") for side in "ab")
            add_pair(library, a, b, float(distance), 2 if bits is None else bits[n])


def valley(library, *options):
    return json.loads(threshold(library, "--kind", "photo", "--json", *options).out)["suggestions"]["valley"]


@pytest.mark.parametrize("seed", range(6))
def test_a_few_takes_from_one_camera_stay_beyond_the_valley(library, seed):
    rng = np.random.default_rng(seed)
    add_pairs(
        library, [*rng.uniform(0, 8, 15 + 8 * seed), *rng.uniform(24, 36, 6), *rng.uniform(80, 100, 40)]
    )
    assert 8 <= valley(library) < 20


def test_a_gap_that_opens_only_after_the_look_alikes_is_no_valley(library):
    add_pairs(library, [*np.linspace(0, 19, 100), 21, 22, 24, 25, *[100] * 40])
    assert valley(library) is None


def test_no_valley_is_suggested_where_the_search_has_not_been(library):
    add_pairs(library, [3] * 60, [n % 6 for n in range(60)])
    for bits in range(40):
        add_hashed(library, bits)
    assert valley(library, "--measure", "dhash_distance") is None
