"""Marks for the tests that not every system can run."""

import ctypes
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
# For a file's name, which must never be read as HTML. Windows allows no angle brackets there.
MARKUP = "&lt;b&gt;" if WINDOWS else "<b>"


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def not_on_wine(reason):
    return pytest.mark.skipif(WINE, reason=reason)
