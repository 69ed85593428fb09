"""Files of several pages."""

import pillow_heif
from PIL import Image

import twinsight
from tests.media import scene
from twinsight.core.library import contents
from twinsight.core.media.photo import read_photo
from twinsight.core.media.requests import ImageRequest
from twinsight.core.media.worker_tasks import decode

BLANK = Image.new("RGB", (320, 240), "white")


def page(seed, size=(320, 240)):
    return Image.fromarray(scene(seed, size))


def write(path, first, *rest, **options):
    first.save(path, save_all=True, append_images=rest, **options)
    return path


def test_pages_match_one_by_one(shelf):
    write(shelf / "scan.tif", page(1), page(2, (120, 160)), BLANK, page(3), compression="tiff_lzw")
    write(shelf / "same.tif", page(1), page(2, (120, 160)), BLANK, page(3), compression="jpeg")
    write(shelf / "other.tif", page(1), page(4), page(5))
    page(3).save(shelf / "last.jpg")
    shelf.scan()
    rows = {
        tuple(sorted(shelf.name(row[end]) for end in ("path_a", "path_b"))): (row["relation"], row["extent"])
        for row in shelf.run("pairs").rows
    }
    assert rows == {
        ("same.tif", "scan.tif"): ("same", "whole"),
        ("last.jpg", "same.tif"): ("edited", "a_in_b"),
        ("last.jpg", "scan.tif"): ("edited", "a_in_b"),
    }
    assert twinsight.compare(shelf / "scan.tif", shelf / "last.jpg").sentence == "B is page 4 of A."
    (scan,) = contents.load(shelf.library, [shelf.content("scan.tif")]).values()
    shown = decode(ImageRequest.of(scan, at=1, longest=None))
    assert (scan.facts.pages, shown.width, shown.height) == (4, 120, 160)


def test_a_heif_has_pages_too_and_a_thumbnail_is_none(tmp_path):
    burst = pillow_heif.from_pillow(page(1))
    burst.add_from_pillow(page(2, (96, 128)))
    burst.save(tmp_path / "burst.heic", quality=50)
    assert read_photo(tmp_path / "burst.heic", page=1).pixels.shape == (128, 96, 3)
    assert read_photo(write(tmp_path / "a.tif", page(1), page(1).reduce(4))).facts.pages == 1
    assert read_photo(write(tmp_path / "b.tif", page(1), page(2).reduce(4))).facts.pages == 2
