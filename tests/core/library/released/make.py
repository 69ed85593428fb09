"""Dump a small library of the current format, which every later version must open.

    uv run python -m tests.core.library.released.make

Run it for the last time when a format is released. Its dump must never change after that.
"""

import os
import tempfile
from pathlib import Path

from tests.media import film, write_video
from tests.shelf import Shelf
from twinsight.core.grouping import originals
from twinsight.core.library import keepers, labels, schema, settings
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Threshold, Verdict
from twinsight.core.review import verdicts


def fill(shelf):
    library = shelf.library
    shelf.photo("b.jpg", 1), shelf.photo("c.jpg", 1, quality=50), shelf.photo("other.jpg", 2)
    write_video(shelf / "clip.mp4", film(3, seconds=1))
    (shelf / "broken.jpg").write_text("<html>")
    shelf.scan()
    (shelf / "a.jpg").write_bytes((shelf / "other.jpg").read_bytes())
    shelf.scan()
    settings.write(library, "reviewer", "curator")
    settings.set_threshold(library, Kind.VIDEO, Threshold(Measure.DISTANCE, 12.5))
    verdicts.give(
        library,
        [PairKey(shelf.content("b.jpg"), shelf.content("c.jpg"))],
        Verdict.DUPLICATE,
        "a note, with é",
    )
    shelf.label("b.jpg", "other.jpg", Verdict.DISTINCT)
    labels.undo(library)
    keepers.choose(library, shelf.content("c.jpg"), shelf / "c.jpg")
    originals.refresh(library)


def main():
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library.sqlite")) as library:
        shelf = Shelf(library, Path(scratch, "media").resolve())
        fill(shelf)
        dump = "\n".join(library.sql.iterdump())
    dump = dump.replace(os.fsencode(shelf.folder).hex().upper(), b"/media".hex().upper())
    stamp = f"PRAGMA application_id = {schema.APPLICATION_ID};\nPRAGMA user_version = {schema.VERSION};\n"
    Path(__file__).with_name(f"version-{schema.VERSION}.sql").write_text(f"{stamp}{dump}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
