"""Among many look-alikes, only a file's likeliest candidates are compared."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.media import scene, write_photo
from tests.shelf import Shelf
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import InlineWorkers
from twinsight.core.library.database import Library
from twinsight.core.matching import compare

CROWD = 24


def card(number):
    """One frame around a picture of its own."""
    frame = scene(0, (400, 300)).copy()
    frame[60:240, 80:320] = scene(100 + number, (240, 180))
    return frame


@pytest.fixture
def crowd(shelf):
    for number in range(CROWD):
        write_photo(shelf / f"{number:02}.png", card(number))
    marked = Image.fromarray(card(7))
    ImageDraw.Draw(marked).text((300, 280), "site.example", "white")
    write_photo(shelf / "cropped.jpg", card(7)[20:290, 30:380])
    write_photo(shelf / "marked.jpg", np.asarray(marked))
    return shelf


def test_copies_are_found_in_a_crowd_at_a_few_comparisons_a_file(crowd, monkeypatch):
    compared, photos = [], compare.compare_photos
    monkeypatch.setattr(compare, "compare_photos", lambda *given: compared.append(1) or photos(*given))
    Scanner(crowd.library, InlineWorkers(), Job()).scan([crowd.folder])
    assert set(crowd.pairs()) == {
        ("07.png", "cropped.jpg"),
        ("07.png", "marked.jpg"),
        ("cropped.jpg", "marked.jpg"),
    }
    assert CROWD < len(compared) < 8 * CROWD
    compared.clear()
    Scanner(crowd.library, InlineWorkers(), Job()).scan([crowd.folder])
    assert not compared


def test_what_is_listed_in_a_crowd_does_not_depend_on_the_workers(crowd, tmp_path):
    def listed(shelf):
        return {(row["path_a"], row["path_b"], row["distance"]) for row in shelf.run("pairs", "--all").rows}

    crowd.run("scan", crowd.folder)
    with Library(tmp_path / "other.sqlite") as library:
        Scanner(library, InlineWorkers(), Job()).scan([crowd.folder])
        assert len(listed(crowd)) > CROWD
        assert listed(Shelf(library, crowd.folder)) == listed(crowd)
