"""Geometries as matrices."""

import numpy as np

from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect


def matrix(geometry: Geometry) -> Pixels:
    return np.array([*geometry, 0, 0, 1], float).reshape(3, 3)


def geometry_of(affine: Pixels) -> Geometry:
    return Geometry(*affine[:2].ravel().tolist())


def onto(rect: Rect) -> Pixels:
    """The map from the unit square to this rectangle."""
    return np.array([[rect.width, 0, rect.left], [0, rect.height, rect.top], [0, 0, 1]])
