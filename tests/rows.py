"""Fill a library without scanning, for tests of what comes after the scan."""

from dataclasses import replace
from pathlib import Path

from twinsight.core.library import contents, pairs
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Facts, Kind
from twinsight.core.model.pairs import PairKey

PHOTO = Facts(Kind.PHOTO, 640, 480, "JPEG")
VIDEO = Facts(Kind.VIDEO, 640, 360, "h264", duration=10.0, frame_rate=25.0)
OVERLAID = Alignment()


def add_content(library, *paths, facts=PHOTO, size=1000, **changed_facts):
    content_id = contents.add(
        library, Path(paths[0]), size, f"of {paths[0]!a}", None, replace(facts, **changed_facts)
    )
    for path in paths:
        contents.add_file(library, content_id, Path(path), size, 0)
    return content_id


def add_pair(
    library, a, b, distance=3.0, dhash_distance=2, kind=Kind.PHOTO, alignment=OVERLAID, relation=None
):
    key = PairKey.of(a, b)
    pairs.save(library, key, kind, distance, dhash_distance, alignment, 1, relation=relation)
    return key
