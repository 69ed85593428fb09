"""Kill Twinsight at a random moment of some work, and check what is left."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.commands import twinsight
from tests.disk import FolderTrash, tree
from tests.media import film, write_video
from tests.shelf import Shelf, wait_until
from twinsight.core.cleanup import merging, planning, restoring, running
from twinsight.core.grouping import groups
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import InlineWorkers
from twinsight.core.library import backups, journal, labels
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict

WORKS = ("scan", "scan in the window", "verdicts", "imports", "clean-ups", "merges")
_PHOTOS, _SCENES = 24, 8
_REPEATING_SECONDS = 0.3
_MARK = "TWINSIGHT_VICTIM"


class Trial:
    """Media and what an undisturbed scan makes of it. Each round starts from a copy of both."""

    def __init__(self, folder):
        self._folder = folder
        self._media, self._path = folder / "round" / "media", folder / "round" / "library.sqlite"
        with Library(self._path) as library:
            shelf = Shelf(library, self._media)
            for number in range(_PHOTOS):
                shelf.photo(f"{number:02}.jpg", number % _SCENES, quality=95 - 2 * number)
            shutil.copy(shelf / "03.jpg", shelf / "same.jpg")
            for name, crf in (("a.mp4", 23), ("b.mp4", 30)):
                write_video(shelf / name, film(1, seconds=2), crf=crf)
            for name in "05.jpg", "own.jpg":  # The first name is taken where they are merged into.
                shelf.photo(f"old/{name}", len(name) + _SCENES)
            shelf.photo("old/2019/deep.jpg", 2 * _PHOTOS)
            (shelf / "old/own.xmp").write_text("<x:xmpmeta xmlns:x='adobe:ns:meta/'/>")
            (shelf / "broken.jpg").write_text("<html>")
            started = time.monotonic()
            shelf.run("scan", self._media)
            self._scan_seconds = time.monotonic() - started
            self._tables, self._bytes = _tables(shelf), tree(self._media)
        shutil.copytree(folder / "round", folder / "start")

    def round(self, work, rng):
        """Returns how many verdicts the victim had acknowledged."""
        shutil.rmtree(self._folder / "round")
        shutil.copytree(self._folder / "start", self._folder / "round")
        scanning = work.startswith("scan")
        if scanning:
            self._path.unlink()
        said = self._kill(work, rng.uniform(0, self._scan_seconds if scanning else _REPEATING_SECONDS))
        with Library(self._path) as library:
            assert backups.is_sound(library.sql)
            assert library.sql.execute("PRAGMA foreign_key_check").fetchall() == []
            shelf = Shelf(library, self._media)
            if scanning:
                shelf.scan()
                assert _tables(shelf) == self._tables
            elif work == "verdicts":
                assert set(said) <= {
                    note for (note,) in library.sql.execute("SELECT note FROM label_history")
                }
            elif work == "imports":
                assert len(labels.every(library)) in (0, _PHOTOS - 1)
            else:
                _restore_all(library)
                assert tree(self._media) == self._bytes
                assert _folders(self._media) == _folders(self._folder / "start" / "media")
                shelf.scan()
                assert sorted(shelf.files()) == sorted(self._bytes.keys() - {"broken.jpg", "old/own.xmp"})
        return len(said)

    def _kill(self, work, after_seconds):
        command = [
            sys.executable,
            "-c",
            "from tests.kills import suffer; suffer()",
            work,
            self._path,
            self._media,
        ]
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", _MARK: str(self._folder)}
        with (
            (self._folder / "errors.txt").open("w+") as errors,
            subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env=environment,
                cwd=Path(__file__).parents[1],
            ) as victim,
        ):
            ready = victim.stdout.readline()
            time.sleep(after_seconds)
            victim.kill()
            victim.wait()
            wait_until(lambda: not self._left_behind())
            assert ready == "ready\n", Path(errors.name).read_text()
            return victim.stdout.read().split()

    def _left_behind(self):
        marks = ((process.info["environ"] or {}).get(_MARK) for process in psutil.process_iter(["environ"]))
        return str(self._folder) in marks


def _tables(shelf):
    return [
        shelf.run(*command).out for command in (["files"], ["pairs", "--all"], ["problems"])
    ], shelf.originals()


def _folders(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_dir()}


def _trash(library):
    return FolderTrash(library.path.with_name("trash"))


def _restore_all(library):
    restoring.recover(library, _trash(library))
    for cleanup in journal.history(library):
        assert not restoring.restore(library, _trash(library), cleanup.id).left


def _say(line):
    print(line, flush=True)


def _scan(path, media):
    _say("ready")
    twinsight("scan", media, "--library", path)


def _window(path, folders, begin):
    from PySide6.QtWidgets import QApplication

    from twinsight.gui.desktop import Desktop
    from twinsight.gui.pictures import Pictures

    app = QApplication()
    desktop = Desktop(app, Pictures())
    desktop.start(path, folders)
    begin(desktop.window.context.library)
    app.exec()


def _scan_in_window(path, media):
    _window(path, [media], lambda _: _say("ready"))


def _verdicts(path, media):
    numbers = itertools.count()

    def give(library):
        number = next(numbers)
        key, verdict = PairKey(1, 2 + number % (_PHOTOS - 1)), list(Verdict)[number % 3]
        library.give([key], verdict, str(number), done=lambda: (_say(number or "ready"), give(library)))

    _window(path, [], give)


def _imports(path, media):
    rows = (f"media/00.jpg,media/{number:02}.jpg,distinct\n" for number in range(1, _PHOTOS))
    (table := path.with_name("labels.csv")).write_text("path_a,path_b,verdict\n" + "".join(rows))
    with Library(path) as library:
        for number in itertools.count():
            twinsight("import-labels", table, "--library", path)
            labels.undo(library)
            if not number:
                _say("ready")


def _cleanups(path, media):
    with Library(path) as library:
        shelf = Shelf(library, media)
        for number in range(_SCENES, _PHOTOS):
            shelf.label(f"{number % _SCENES:02}.jpg", f"{number:02}.jpg", Verdict.DUPLICATE)
        shelf.scan()
        for number in itertools.count():
            plan = planning.plan(library, list(groups.load(library).members), InlineWorkers(), Job())
            assert running.run(library, plan, _trash(library), path.parent if number % 2 else None).done
            _restore_all(library)
            if not number:
                _say("ready")


def _merges(path, media):
    with Library(path) as library:
        Shelf(library, media).scan()
        for number in itertools.count():
            plan = merging.plan(library, media / "old", media / ("new" if number % 2 else ""), Job())
            assert merging.run(library, plan, _trash(library)).folders == 2
            _restore_all(library)
            if not number:
                _say("ready")


def suffer():
    """The victim's side: do one kind of work, over and over, until killed."""
    victims = dict(zip(WORKS, (_scan, _scan_in_window, _verdicts, _imports, _cleanups, _merges), strict=True))
    victims[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
