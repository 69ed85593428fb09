"""An array that is appended to in constant time."""

import numpy as np
from numpy.typing import DTypeLike

from twinsight.core.media.frames import Pixels


class Growing:
    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._room = np.zeros((0, *row_shape), dtype)
        self.rows: Pixels = self._room

    def extend(self, rows: Pixels) -> None:
        used, needed = len(self.rows), len(self.rows) + len(rows)
        if needed > len(self._room):
            self._room = np.empty((needed + needed // 4, *self._room.shape[1:]), self._room.dtype)
            self._room[:used] = self.rows
        self._room[used:needed] = rows
        self.rows = self._room[:needed]
