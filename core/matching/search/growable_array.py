"""An array that is appended to in constant time."""

import numpy as np
from numpy.typing import DTypeLike

from twinsight.core.model.arrays import Array


class GrowableArray:
    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._room = np.zeros((0, *row_shape), dtype)
        self._used = 0

    @property
    def rows(self) -> Array:
        return self._room[: self._used]

    def extend(self, rows: Array) -> None:
        needed = self._used + len(rows)
        if needed > len(self._room):
            spare = np.zeros((needed + needed // 4 - self._used, *self._room.shape[1:]), self._room.dtype)
            self._room = np.concatenate([self.rows, spare])
        self._room[self._used : needed] = rows
        self._used = needed
