import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

from twinsight.core.library.database import Library

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # That platform finds no fonts by itself.
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%WINDIR%\Fonts")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep each test's data, settings, cache and trash out of the real home folder."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("DATA", "CONFIG", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(folder / name.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder / "cache"))
    return folder


@pytest.fixture(autouse=sys.platform == "win32")
def skip_without_symbolic_links(monkeypatch, tmp_path):
    """Windows makes them only for some users, and Wine 8 only pretends to."""

    def symlink(target, link, *more, real=os.symlink):
        with suppress(OSError):
            real(target, link, *more)
        if not os.path.islink(link) and tmp_path in Path(link).absolute().parents:
            pytest.skip("no symbolic link can be made here")

    monkeypatch.setattr(os, "symlink", symlink)


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library.sqlite") as opened:
        yield opened


@pytest.fixture
def shelf(library, tmp_path):
    from tests.shelf import Shelf

    return Shelf(library, tmp_path / "media")
