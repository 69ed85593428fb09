"""Connected components of a million pairs, for which `DisjointSets` would take seconds."""

import numpy as np

from twinsight.core.model.arrays import Array


def roots(a: Array, b: Array, size: int) -> Array:
    """For each id below `size`, the lowest id that these pairs connect it with."""
    root = np.arange(size)
    while (apart := root[a] != root[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while ((higher := root[root]) != root).any():
            root = higher
    return root
