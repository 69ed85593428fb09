"""A library of copies and look-alikes whose distances overlap, with the truth about each pair."""

import numpy as np

from tests.rows import add_content, add_pair


def add_spread(library, copies=300, strangers=500, centres=(12, 38), seed=0):
    """Returns each pair's distance and whether it is a duplicate, closest first."""
    chance = np.random.default_rng(seed)
    distances = np.r_[chance.normal(centres[0], 5, copies), chance.normal(centres[1], 7, strangers)].clip(
        0, 99
    )
    truth = {}
    with library.transaction():
        for n in distances.argsort().tolist():
            a, b = (add_content(library, f"/{n}{side}.jpg") for side in "ab")
            distance = float(distances[n])
            truth[add_pair(library, a, b, distance, int(distance / 2))] = distance, n < copies
    return truth
