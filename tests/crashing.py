"""A task that kills its worker."""

import os
import time


def crash():
    # pebble loses track of a worker that dies before the pool has heard which task it took.
    # That task then fails only at its time limit, which is longer than a test may take.
    time.sleep(0.3)
    os._exit(139)
