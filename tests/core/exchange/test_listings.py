import json
import tracemalloc
from pathlib import Path

import openpyxl
import pytest

from tests.commands import twinsight
from tests.media import scene, write_photo
from tests.site import serve, watermarked
from twinsight.core.grouping import keeping
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.workers import InlineWorkers
from twinsight.core.library import files, labels, listings, problems, settings
from twinsight.core.listings import fields, importing, reading
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Threshold, Verdict
from twinsight.core.review.verdicts import give

HEADER = "source,id,image,mileage,year,fuel_type,price\n"
CAR = "120000,2015,diesel,9500"


def car(n):
    return f"{20_000 * n},{2000 + n},petrol,{3000 * n}"


def entries(table, key=()):
    with reading.read(table, "utf-8", key, None, importing.Job()) as rows:
        return list(rows)


def write_sheet(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def scan_inline(library, paths, job):
    Scanner(library, InlineWorkers(), job).scan(paths)


@pytest.fixture
def bring(library, tmp_path):
    """Imports rows, whose photos `1.jpg` to `6.jpg` exist. Returns the duplicates, as id: "original how"."""
    for seed in range(1, 7):
        write_photo(tmp_path / f"{seed}.jpg", scene(seed))
    write_photo(tmp_path / "1 again.jpg", scene(1), quality=60)

    def run(*rows, header=HEADER, **options):
        (tmp_path / "cars.csv").write_text(header + "\n".join(rows), encoding="utf-8")
        result = importing.run(library, tmp_path / "cars.csv" if rows else None, scan=scan_inline, **options)
        return {o.id: f"{o.duplicate_of_id} {o.matched_by}" for o in result.outcomes if o.matched_by}

    return run


def test_a_photo_that_is_back_leaves_the_problems(bring, library, tmp_path):
    (tmp_path / "drive").mkdir()
    (tmp_path / "1.jpg").rename(tmp_path / "drive/1.jpg")
    counts = []
    for old, new in (("drive", "away"), ("away", "drive"), ("drive", "away")):
        bring(f"a,1,drive/1.jpg,{CAR}")
        counts.append(problems.count(library))
        (tmp_path / old).rename(tmp_path / new)
    assert counts == [0, 1, 0]


def test_the_command_finds_one_car_under_each_sites_watermark(library, tmp_path):
    with serve() as site:
        site.pages |= {f"/{n}.jpg": watermarked(scene(1 + n // 3), f"site{n}", n) for n in range(4)}
        rows = [
            {"Source": f"site{n}", "ID": 7, "image": [f"{site.url}/{n}.jpg"], "price": 9000 + n}
            for n in range(4)
        ]
        (tmp_path / "cars.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments = "listings", tmp_path / "cars.jsonl", "--library", library.path
        assert "could not be had: 4" in twinsight(*arguments).err
        assert not site.hits
        assert twinsight(*arguments, "--allow-private").out.splitlines() == [
            "source,id,duplicate_of_source,duplicate_of_id,matched_by",
            "site0,7,,,",
            "site1,7,site0,7,photo",
            "site2,7,site0,7,photo",
            "site3,7,,,",
        ]


def test_fields_match_only_where_a_listing_has_no_photo_and_none_is_missing(bring):
    assert bring(
        f"a,first,1.jpg,{CAR}",
        f"b,other photos,2.jpg,{CAR}",
        'c,no photo,,120 000 km,2015,DIESEL,"€9.500,00"',
        "d,no price,,120000,2015,diesel,",
        "e,no price either,,120000,2015,diesel,n/a",
        "f,an error,,120000,2015,diesel,#DIV/0!",
        "g,the same error,,120000,2015,diesel,#DIV/0!",
    ) == {"no photo": "first fields"}


def test_the_key_can_be_other_fields_and_is_remembered(bring):
    rows = f"a,1,,{CAR}", "b,2,,120000,2015,diesel,8000"
    assert bring(*rows) == {}
    assert bring(*rows, key="Mileage, Year") == bring() == {"2": "1 fields"}


def test_a_duplicate_points_straight_at_the_earliest_listing(bring):
    assert bring(f"a,z,1.jpg,{CAR}") == {}
    assert bring(f"b,y,2.jpg,{CAR}", f"c,x,1 again.jpg|2.jpg,{CAR}") == {"y": "z photo", "x": "z photo"}


@pytest.mark.parametrize("sources", ["aaa", "abc"])
def test_a_placeholder_is_no_evidence_and_leaves_its_listings_to_their_fields(bring, sources):
    photos = "1.jpg", "1 again.jpg", "1.jpg"
    rows = [f"{source},{n},{photos[n]},{car(n + 1)}" for n, source in enumerate(sources)]
    assert bring(*rows, f"d,real,2.jpg,{car(2)}") == {"real": "1 fields"}


def test_a_banner_does_not_join_two_cars_but_two_shared_photos_do(bring, library):
    assert bring(f"a,1,1.jpg;2.jpg,{CAR}", "b,2,1.jpg,80000,2015,diesel,14000") == {}
    assert [link.within for link in listings.links(library, listings.load(library))] == [False]
    assert bring("b,2,1.jpg;2.jpg,80000,2015,diesel,14000") == {"2": "1 photo"}


def test_one_car_on_many_sites_or_marked_down_keeps_its_photo_as_evidence(bring):
    rows = [
        f"{source},{n},1.jpg,120000,2015,diesel,{9500 - 400 * n}" for n, source in enumerate("aaabcdefghijk")
    ]
    assert bring(*rows) == {str(n): "0 photo" for n in range(1, 13)}


def test_the_threshold_of_photos_decides_and_a_verdict_overrides_it(bring, library):
    rows = f"a,1,1.jpg,{CAR}", f"b,2,1 again.jpg,{CAR}"
    assert bring(*rows) == {"2": "1 photo"}
    key = PairKey(*listings.load(library))
    settings.set_threshold(library, Kind.PHOTO, Threshold(Measure.DISTANCE, -1))
    assert bring() == {}
    give(library, [key], Verdict.DUPLICATE)
    assert bring() == {"2": "1 verdict"}


def test_a_rejection_holds_against_a_third_listing_and_a_new_import(bring, library):
    rows = [f"{source},{n},1.jpg,{CAR}" for n, source in enumerate("abc")]
    bring(*rows)
    first, second, _ = listings.load(library)
    give(library, [PairKey(first, second)], Verdict.DISTINCT)
    assert bring(*rows[:2], "c,2,1.jpg,120000,2015,diesel,9000") == {"2": "0 photo"}
    assert [one.fields["price"] for one in listings.load(library).values()] == ["9500", "9500", "9000"]
    assert len(labels.every(library)) == 1


def test_a_listing_that_changes_loses_its_old_match(bring):
    assert bring(f"a,1,1.jpg,{CAR}", f"b,2,1.jpg,{CAR}") == {"2": "1 photo"}
    assert bring(f"Ｂ,2.0,2.jpg,{CAR}") == bring() == {}


@pytest.mark.parametrize("answer", [404, b"<html>Gone</html>"])
def test_a_failed_download_falls_back_to_fields_is_a_problem_and_is_retried(bring, library, tmp_path, answer):
    with serve() as site:
        site.pages["/car.jpg"] = answer
        rows = f"a,1,1.jpg,{CAR}", f"b,2,{site.url}/car.jpg,{CAR}"
        assert bring(*rows, allow_private=True) == {"2": "1 fields"}
        assert [problem.path for problem in problems.every(library)] == [f"{site.url}/car.jpg"]
        site.pages["/car.jpg"] = (tmp_path / "1 again.jpg").read_bytes()
        assert bring(*rows, allow_private=True) == {"2": "1 photo"}
        assert problems.every(library) == []


def test_a_bad_row_is_named_and_no_listing_is_saved(bring, library):
    with pytest.raises(TwinsightError, match="line 3: this listing has no id"):
        bring(f"a,1,,{CAR}", f"b,,,{CAR}")
    assert listings.load(library) == {}


def test_listing_labels_are_exported_and_imported_like_any_other(bring, library, tmp_path):
    bring(f"a,1,,{CAR}", f"b,2,,{CAR}")
    (tmp_path / "in.csv").write_text("path_a,path_b,verdict\na:1,b:2,no\n")
    twinsight("import-labels", tmp_path / "in.csv", "--library", library.path)
    twinsight("export", tmp_path / "out.jsonl", "--library", library.path)
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert [row[name] for name in ("path_a", "path_b", "verdict", "kind")] == [
        "a:1",
        "b:2",
        "distinct",
        "listing",
    ]
    assert (
        "1 already there" in twinsight("import-labels", tmp_path / "out.jsonl", "--library", library.path).err
    )


def test_a_scan_leaves_pairs_of_listings_alone(bring, library, tmp_path):
    bring(f"a,1,1.jpg,{CAR}", f"b,2,1 again.jpg,{CAR}", f"c,3,,{car(1)}")
    (tmp_path / "in.csv").write_text("path_a,path_b,verdict\na:1,c:3,no\n")
    twinsight("import-labels", tmp_path / "in.csv", "--library", library.path)
    before = listings.links(library, listings.load(library))
    scan_inline(library, [tmp_path], importing.Job())
    assert listings.links(library, listings.load(library)) == before


def test_clean_up_holds_back_a_listings_photo(bring, library, tmp_path):
    bring(f"a,1,1.jpg,{CAR}", f"b,2,1 again.jpg,{CAR}")
    photos = PairKey.of(*(files.at(library, tmp_path / name).content_id for name in ("1.jpg", "1 again.jpg")))
    give(library, [photos], Verdict.DUPLICATE)
    (group,) = keeping.describe(library, [photos.a], None)
    assert [spare.hold for spare in group.spares] == ["A listing shows it"]


@pytest.mark.parametrize(
    "text",
    [
        "120 000",
        "120\u202f000 km",
        "120,000",
        "120.000",
        "120'000",
        "1,20,000",
        "120000.0",
        "120.000,00",
        "120k",
        "1.2E+05",
        "1.200E+05",
        "120.000k",
    ],
)
def test_a_number_is_the_same_however_it_is_written(text):
    assert fields.normalised("mileage", text) == "120000"


def test_different_values_stay_different():
    values = ["12.5", "125", "12.500", "0.500", "500", "A4", "Q4", "-5", "5", "1.2.3", "123"]
    assert len({fields.normalised("model", value) for value in values}) == len(values)


@pytest.mark.parametrize(
    "cell",
    ["{0}|{1}", "{0}; {1}", "{0},{1}", "{0} {1}", "{0}\n{1}", '["{0}", "{1}"]', "['{0}', '{1}']"],
)
@pytest.mark.parametrize(
    "images", [("my car, front.jpg", "b.png"), ("http://a.test/w_1,h_2/x", "https://a.test/y?z=1;2")]
)
def test_several_images_in_a_cell_are_told_apart(tmp_path, cell, images):
    quoted = cell.format(*images).replace('"', '""')
    (tmp_path / "cars.csv").write_text(
        f'Stock list\nSource;Listing ID;Photos;Fuel type\na;1;"{quoted}";Diesel\n'
    )
    (entry,) = entries(tmp_path / "cars.csv")
    assert tuple(one.name if isinstance(one, Path) else one for one in entry.images["photos"]) == images
    assert entry.fields["fuel_type"] == "Diesel"


@pytest.mark.parametrize("heading", ["image_link", "img", "Main image", "Aufnahme"])
def test_different_photos_keep_cars_apart_whatever_their_column_is_called(bring, heading):
    rows = f"a,1,1.jpg,{CAR}", f"b,2,2.jpg,{CAR}", f"c,3,1 again.jpg,{CAR}"
    assert bring(*rows, header=HEADER.replace("image", heading)) == {"3": "1 photo"}


@pytest.mark.parametrize(
    ("heading", "cell", "holds_photos"),
    [
        ("media", "https://a.test/7.JPG?w=640", True),
        ("media", "https://a.test/get?id=7&format=webp", True),
        ("media", "https://img.a.test/7", True),
        ("imageURL", "https://a.test/7", True),
        ("media", r"D:\cars\7.heic", True),
        ("link", "https://a.test/cars/7.html", False),
        ("photos", "12", False),
        ("has_image", "yes", False),
        ("dealer_logo", "https://a.test/logo.png", False),
        ("description", "Ask for more photos. See front.jpg too", False),
    ],
)
def test_a_photo_column_is_told_by_its_values(tmp_path, heading, cell, holds_photos):
    (tmp_path / "cars.csv").write_text(f"source,id,{heading}\na,1,{cell}\n")
    (entry,) = entries(tmp_path / "cars.csv")
    assert (bool(entry.images), cell in entry.fields.values()) == (holds_photos, not holds_photos)


def test_the_command_says_which_columns_held_photos_and_takes_others(library, tmp_path):
    with serve() as site:
        site.pages |= {f"/{n}": watermarked(scene(n), "site") for n in (1, 2)}
        rows = (f"s{n},{n},{site.url}/{n},{CAR}\n" for n in (1, 2))
        (tmp_path / "cars.csv").write_text(HEADER.replace("image", "Asset") + "".join(rows))
        arguments = "listings", tmp_path / "cars.csv", "--library", library.path, "--allow-private"
        assert "Photo columns: none. Not taken for photos: asset." in twinsight(*arguments).err
        assert "no column assets. It has" in twinsight(*arguments, "--photos", "assets", status=1).err
        assert "Duplicates: none. Photo columns: asset." in twinsight(*arguments, "--photos", "Asset").err


def test_an_absent_column_changes_nothing_and_an_empty_cell_clears(bring, library):
    def stored():
        (one,) = listings.load(library).values()
        return one.fields, len(one.photos)

    bring("a,1,1.jpg,2.jpg,red,10", "a,1,3.jpg,,,", header="source,id,front,back,colour,price\n")
    bring("a,1,9", header="source,id,price\n")
    assert stored() == ({"colour": "red", "price": "9"}, 3)
    bring("a,1,4.jpg,", header="source,id,front,colour\n")
    assert stored() == ({"price": "9"}, 2)


@pytest.mark.parametrize("scanned_meanwhile", [False, True])
def test_photos_on_a_drive_that_is_away_still_count(bring, library, tmp_path, scanned_meanwhile):
    (tmp_path / "drive").mkdir()
    for name in ("1.jpg", "2.jpg", "1 again.jpg"):
        (tmp_path / name).rename(tmp_path / "drive" / name)
    rows = f"a,1,drive/1.jpg,{CAR}", f"b,2,drive/2.jpg,{CAR}", f"c,3,drive/1 again.jpg,{CAR}"
    assert bring(*rows) == {"3": "1 photo"}
    (tmp_path / "drive").rename(tmp_path / "away")
    if scanned_meanwhile:
        scan_inline(library, None, importing.Job())
    assert bring(*rows) == {"3": "1 photo"}
    (tmp_path / "away").rename(tmp_path / "drive")
    assert bring() == {"3": "1 photo"}


def test_a_match_by_fields_ends_when_the_photos_turn_up(bring, tmp_path):
    assert bring(f"a,1,1.jpg,{CAR}", f"b,2,late.jpg,{CAR}") == {"2": "1 fields"}
    (tmp_path / "2.jpg").rename(tmp_path / "late.jpg")
    assert bring() == {}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "source,id\na,1.23457E+18", "the id in cell B2"),
        ("a.csv", "source,id\na,1.2345678901234568e+18", "the id in cell B2"),
        ("a.csv", "id,source\n1234567890123456768.0,a", "the id in cell A2"),
        ("a.csv", "source,id,vin\na,1234567890123450000,x\na,1234567890123450000,y", "the id in cell B3"),
        ("a.csv", "source,id,vin\na,1,3.56938E+14", "the vin in cell C2"),
        ("a.jsonl", '{"source": "a", "id": 1234567890123456789.0}', "line 1: the id is 1.2345"),
    ],
)
def test_a_rounded_number_is_refused_by_its_cell(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(TwinsightError, match=message):
        entries(tmp_path / name, ["vin"])


def test_long_ids_in_a_spreadsheet_are_read_as_text_and_refused_as_numbers(tmp_path):
    pytest.importorskip("python_calamine", reason="Wine 8 lacks bcryptprimitives.dll", exc_type=ImportError)
    ids = [1234567890123456789, 1234567890123456790]
    write_sheet(
        tmp_path / "a.xlsx", [["source", "id"], ["a", 123456789012345], *(["a", str(n)] for n in ids)]
    )
    assert [entry.id for entry in entries(tmp_path / "a.xlsx")] == ["123456789012345", *map(str, ids)]
    write_sheet(tmp_path / "a.xlsx", [["source", "id"], *(["a", n] for n in ids)])
    with pytest.raises(TwinsightError, match="the id in cell B2"):
        entries(tmp_path / "a.xlsx")


def test_a_table_is_not_held_in_memory(library, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_SPOOL_BYTES", 1000)
    rows = (f"a,{n},{f'{n} words ' * 1000}\n" for n in range(3000))
    (tmp_path / "cars.csv").write_text("source,id,text\n" + "".join(rows))
    tracemalloc.start()
    try:
        assert len(importing.run(library, tmp_path / "cars.csv").outcomes) == 3000
        assert tracemalloc.get_traced_memory()[1] < (tmp_path / "cars.csv").stat().st_size / 4
    finally:
        tracemalloc.stop()
