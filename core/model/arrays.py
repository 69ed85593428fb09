"""The type of NumPy arrays that are not pictures: ids, times, hashes, distances."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
