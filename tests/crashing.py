"""A task that kills its worker."""

import os


def crash():
    os._exit(139)
