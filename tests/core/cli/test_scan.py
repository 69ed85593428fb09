"""`scan` and the tables, as whole commands."""

import os
import re
import signal
import subprocess
import sys

import pytest

from tests.commands import command_line
from tests.media import film, write_video
from tests.shelf import wait_until
from twinsight.core.library import settings
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold


def test_a_scan_with_opencv_lists_files_pairs_and_problems(shelf):
    frames = film(1, seconds=3)
    write_video(shelf / "a.mp4", frames), write_video(shelf / "b.mkv", frames, crf=32)
    shelf.photo("c.jpg", 2), shelf.photo("d.jpg", 2, quality=10), shelf.photo("left out.jpg", 2)
    (shelf / "empty.mp4").touch()
    scanned = shelf.run("scan", shelf.folder, "--decoder", "opencv", "--exclude", "left*", "--workers", 1)
    assert (scanned.out, scanned.err.splitlines()[-1][:24]) == ("", "Files: 5 new or changed.")

    video, _, photo, _ = shelf.run("files").rows
    assert list(video) == ["path", "kind", "width", "height", "duration", "dhash"]
    assert (video["kind"], video["width"], video["height"], float(video["duration"])) == (
        "video",
        "320",
        "240",
        3,
    )
    assert re.fullmatch("([0-9a-f]{16} ){7}[0-9a-f]{16}", video["dhash"])
    assert (photo["kind"], photo["duration"], len(photo["dhash"])) == ("photo", "", 16)
    assert shelf.run("pairs").out.startswith("path_a,path_b,distance,dhash_distance,verdict")
    assert shelf.pairs() == {("a.mp4", "b.mkv"): "", ("c.jpg", "d.jpg"): ""}
    assert shelf.problems() == {"empty.mp4": "The file is empty."}

    settings.set_threshold(shelf.library, Kind.PHOTO, Threshold(Measure.DHASH, -1))
    assert list(shelf.pairs()) == [("a.mp4", "b.mkv")]
    assert len(shelf.run("pairs", "--all").rows) == 2
    assert "5 unchanged" in shelf.run("scan").err


@pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in a name")
def test_a_name_that_is_not_utf8_keeps_its_bytes_in_any_locale(shelf):
    path = shelf.photo(os.fsdecode(b"caf\xe9 \xd1\x84.jpg"), 1)
    shelf.scan()
    command = command_line("files", "--library", shelf.library.path)
    printed = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert os.fsencode(path) in printed.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_watching_scan_indexes_what_arrives_until_it_is_stopped(shelf):
    command = command_line("scan", shelf.folder, "--watch", "--workers", 1, "--library", shelf.library.path)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watching:
        try:
            assert any("Watching" in line for line in watching.stderr)
            shelf.photo("a.jpg", 1)
            wait_until(lambda: shelf.files() == ["a.jpg"])
        finally:
            watching.send_signal(signal.SIGTERM)
    assert watching.returncode == 0


def test_help_loads_neither_qt_nor_a_decoder():
    entry = "from twinsight.gui.app import main; main()"
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", entry, "--help"], capture_output=True, text=True
    )
    assert "scan" in shown.stdout
    assert not re.findall(r"\| +(?:PySide6|numpy|cv2|av|PIL|sqlite3)$", shown.stderr, re.MULTILINE)


def test_ctrl_c_ends_a_command_quietly_with_the_shells_status(shelf, monkeypatch):
    shelf.folder.mkdir(exist_ok=True)
    monkeypatch.setattr(
        "twinsight.core.indexing.scanning.find_changes",
        lambda *_: signal.default_int_handler(signal.SIGINT, None),
    )
    assert shelf.run("scan", shelf.folder, status=130).err == ""
