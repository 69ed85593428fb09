"""The low terms of the cosine transform."""

from functools import cache

import numpy as np

from twinsight.core.media.frames import Pixels


@cache
def cosines(terms: int, samples: int) -> Pixels:
    """The first rows of the unscaled DCT-II: `basis @ picture @ basis.T` transforms a square picture."""
    basis: Pixels = np.cos(np.pi * np.outer(np.arange(terms), np.arange(samples) + 0.5) / samples)
    return basis
