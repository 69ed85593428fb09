from pathlib import Path

import pytest

from tests.rows import VIDEO, add_content, add_pair
from twinsight.core.library import contents, settings
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Filter, Show
from twinsight.core.model.pairs import Measure, Threshold, Verdict
from twinsight.core.review import queue, verdicts
from twinsight.core.review.queue import Order


@pytest.fixture
def names(library):
    def add(name, folder, size, distance, bits, **more):
        video = {"facts": VIDEO} if more else {}
        a, b = (add_content(library, f"{folder}/{name} {side}", size=size, **video) for side in "ab")
        return add_pair(library, a, b, distance, bits, **more), name

    return dict(
        [
            add("Cafe\u0301", "/trips", 10, 2, 9),
            add("100%", "/trips 2", 30, 18, 1),
            add(
                "clip", "/trips/old", 20, 8, None, kind=Kind.VIDEO, alignment=Alignment(extent=Extent.B_IN_A)
            ),
            add("far", "/cars", 99, 24, 3),
        ]
    )


def listed(library, names, wanted, order=Order.CLOSEST):
    thresholds = {kind: settings.threshold(library, kind) for kind in Kind}
    found = queue.arranged(library, queue.load(library, wanted, order), order, thresholds)
    return " ".join(names[found.key(row)][:4] for row in range(len(found)))


@pytest.mark.parametrize(
    ("wanted", "order", "expected"),
    [
        (Filter(), Order.CLOSEST, "Cafe clip 100% far"),
        (Filter(), Order.LEAST_CERTAIN, "100% far clip Cafe"),
        (Filter(), Order.SPACE, "100% clip Cafe far"),
        (Filter(kind=Kind.VIDEO), Order.CLOSEST, "clip"),
        (Filter(whole=True), Order.CLOSEST, "Cafe 100% far"),
        (Filter(whole=False), Order.CLOSEST, "clip"),
        (Filter(folder=Path("/trips")), Order.CLOSEST, "Cafe clip"),
        (Filter(text="CAFÉ trips"), Order.CLOSEST, "Cafe"),
        (Filter(text="%"), Order.CLOSEST, "100%"),
        (Filter(low=8, high=18), Order.CLOSEST, "clip 100%"),
        (Filter(measure=Measure.DHASH, high=3), Order.CLOSEST, "100% far"),
    ],
)
def test_orders_and_filters(library, names, wanted, order, expected):
    assert listed(library, names, wanted, order) == expected


def test_a_dhash_threshold_governs_the_order_and_distance_decides_where_there_is_none(library, names):
    for kind in Kind.PHOTO, Kind.VIDEO:
        settings.set_threshold(library, kind, Threshold(Measure.DHASH, 5))
    assert listed(library, names, Filter()) == "100% far clip Cafe"


def test_a_labelled_pair_is_found_by_verdict_and_by_name_after_its_files_have_gone(library, names):
    verdicts.give(library, [list(names)[3]], Verdict.DISTINCT)
    for side in "ab":
        contents.remove_file(library, Path(f"/cars/far {side}"))
    assert listed(library, names, Filter(Show.DISTINCT, text="cars")) == "far"
    assert listed(library, names, Filter(Show.DUPLICATE)) == ""
    assert listed(library, names, Filter()) == "Cafe clip 100%"
