import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.media import film, write_video
from twinsight.core.library import contents
from twinsight.core.signature.hashes import dhash_distance

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "lookup.php"


@pytest.mark.skipif(not shutil.which("php"), reason="needs php-cli and php-sqlite3")
def test_php_finds_a_signature_by_its_bands_while_a_scan_is_writing(shelf):
    frames = film(1, seconds=2)
    # A picture and its negative have opposite bits, so one of them has the sign bit.
    for name, shown in (("a", frames), ("negative", [255 - frame for frame in frames])):
        shutil.copy(write_video(shelf / f"{name}.mp4", shown), shelf / f"{name}2.mp4")
    shelf.scan()
    rows = shelf.run("files").rows[::2]
    assert {int(row["dhash"][0], 16) >= 8 for row in rows} == {True, False}
    for number, row in enumerate(rows):
        stored = [int(digits, 16) for digits in row["dhash"].split()]
        # Only the top band, which holds the sign, is left as it was.
        asked = [stored[0] ^ 0x0000_0001_0001_0001, stored[1] ^ 1 << 63, 0, *stored[3:]]
        with shelf.library.transaction():
            contents.set_digest(shelf.library, 1, f"being written {number}")
            command = ["php", EXAMPLE, shelf.library.path, " ".join(f"{value:016x}" for value in asked)]
            lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        first, second = map(json.loads, lines)
        assert (first["path"], first["duplicate_of"], second["duplicate_of"]) == (
            row["path"],
            None,
            first["id"],
        )
        assert first["dhash_distance"] == dhash_distance(asked, stored) == 5
