"""Geometries as matrices."""

import numpy as np

from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect


def matrix(geometry: Geometry) -> Pixels:
    return np.array([*geometry, 1], float).reshape(3, 3)


def geometry_of(homography: Pixels) -> Geometry:
    return Geometry(*(homography.ravel()[:8] / homography[2, 2]).tolist())


def onto(rect: Rect) -> Pixels:
    """The map from the unit square to this rectangle."""
    return np.array([[rect.width, 0, rect.left], [0, rect.height, rect.top], [0, 0, 1]])
