import csv
import json
import os

import av
import numpy as np
import pillow_heif
import pyarrow.parquet
import pytest
from PIL import Image

import twinsight as python
from tests.commands import twinsight
from tests.media import film, scene, write_photo, write_video
from tests.rows import VIDEO, add_pair
from twinsight.core.exchange import records, splitting
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Segment
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Verdict
from twinsight.core.review.verdicts import give

CLIP = Alignment(
    Geometry(xx=-1, x0=1), extent=Extent.B_IN_A, segments=(Segment(2, 5, 0, 3), Segment(7, 9, 3, 5))
)


def read(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    with path.open(encoding="utf-8-sig", newline="") as source:
        return list(csv.DictReader(source) if path.suffix == ".csv" else map(json.loads, source))


@pytest.fixture
def export(library, add, tmp_path):
    """Exports a library of three copies of a photo, another photo, and a film with a clip of it."""
    a, b, c, d = (add(f"{name}.jpg") for name in "abcd")
    give(library, [add_pair(library, a, b), add_pair(library, b, c)], Verdict.DUPLICATE, "=1+1")
    give(library, [add_pair(library, a, d, 31.5, 17)], Verdict.DISTINCT)
    add_pair(library, a, c)
    film, clip = add("film.mp4", VIDEO), add("clip.mp4", VIDEO)
    give(library, [add_pair(library, film, clip, 4.0, None, Kind.VIDEO, CLIP)], Verdict.DUPLICATE)

    def run(name, *options, status=0):
        outcome = twinsight("export", tmp_path / name, *options, "--library", library.path, status=status)
        return outcome.err if status else tmp_path / name

    return run


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_every_format_holds_a_persons_labels_with_rejections(export, name, tmp_path):
    rows = read(export(name))
    assert list(rows[0])[:5] == ["path_a", "path_b", "verdict", "distance", "dhash_distance"]
    assert [row["verdict"] for row in rows] == ["duplicate", "duplicate", "distinct", "duplicate"]
    assert (float(rows[2]["distance"]), int(rows[2]["dhash_distance"])) == (31.5, 17)
    assert rows[2]["path_b"] == str(tmp_path / "media" / "d.jpg")
    assert rows[0]["group_a"] == rows[1]["group_b"] != rows[2]["group_b"]
    nested = json.loads if name.endswith(".csv") else lambda value: value
    assert nested(rows[3]["segments"]) == [[2, 5, 0, 3], [7, 9, 3, 5]]
    assert nested(rows[3]["alignment"])["mirrored"]
    assert (rows[3]["kind"], rows[3]["extent"], rows[3]["dhash_distance"] or None) == (
        "video",
        "b_in_a",
        None,
    )


def test_inferred_verdicts_come_on_request_and_are_marked(export):
    rows = read(export("out.jsonl", "--inferred"))
    assert [(row["verdict"], row["reviewer"]) for row in rows if row["inferred"]] == [("duplicate", "")]


def test_a_formula_stays_text_for_a_spreadsheet(export):
    path = export("out.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert read(path)[0]["note"] == "'=1+1"
    assert read(export("out.jsonl"))[0]["note"] == "=1+1"


@pytest.mark.skipif(
    os.name != "posix" or os.uname().sysname == "Darwin", reason="names must be Unicode there"
)
@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_a_name_that_is_not_utf8_leaves_the_export_valid(export, library, add, name):
    give(library, [add_pair(library, 1, add(os.fsdecode(b"caf\xe9\n.jpg")))], Verdict.UNSURE)
    assert read(export(name))[-1]["path_b"].endswith("caf\\xe9\n.jpg")


def test_an_export_that_fails_halfway_leaves_the_earlier_one(export, monkeypatch, tmp_path):
    before, names = export("out.csv").read_bytes(), set(tmp_path.iterdir())

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(records, "segments", full_disk)
    assert "No space left" in export("out.csv", status=1)
    assert ((tmp_path / "out.csv").read_bytes(), set(tmp_path.iterdir())) == (before, names)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out.xml"], ".csv, .jsonl, .parquet"),
        (["nowhere/out.csv"], "Cannot write"),
        (["out.csv", "--split", "80/20"], "three shares"),
        (["library.sqlite"], "the library itself"),
        (["media", "--preset", "huggingface"], "new or empty folder"),
    ],
)
def test_a_wrong_target_or_option_is_refused_by_cause(export, arguments, cause):
    assert cause in export(*arguments, status=1)


def test_disc21_is_bare_ids_with_a_table_of_their_paths(export, tmp_path):
    truth = export("truth.csv", "--preset", "disc21").read_bytes()
    assert truth == b"query_id,reference_id\nQ00002,R000001\nQ00003,R000002\n"
    paths = {row["id"]: row["path"] for row in read(tmp_path / "truth-ids.csv")}
    assert (len(paths), paths["Q00003"]) == (4, str(tmp_path / "media" / "c.jpg"))


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("name", ["truth-ids.csv", "truth-train.csv"])
@pytest.mark.parametrize("text", ["my own notes\n", "query_id,reference_id\nQ1,R7\n"])
def test_a_preset_keeps_a_file_of_yours_beside_its_own(export, tmp_path, name, again, text):
    options = "--preset", "disc21", "--split", "100/0/0"
    if again:
        export("truth.csv", *options)
        export("truth.csv", *options)
    (tmp_path / name).write_text(text)
    assert f"{name}, which is in use" in export("truth.csv", *options, status=1)
    assert (tmp_path / name).read_text() == text
    assert (tmp_path / "truth.csv").exists() == again


def test_vsc2022_has_a_row_for_each_segment_with_the_clip_as_query(export):
    assert export("truth.csv", "--preset", "vsc2022").read_text().splitlines() == [
        "query_id,ref_id,query_start,query_end,ref_start,ref_end",
        "Q000006,R000005,0,3,2,5",
        "Q000006,R000005,3,5,7,9",
    ]


def test_a_data_set_holds_copies_of_the_media_that_its_rows_name(export):
    folder = export("set", "--preset", "huggingface")
    rows = read(folder / "photos" / "metadata.jsonl")
    assert [(folder / "photos" / row["b_file_name"]).read_text() for row in rows] == [
        "b.jpg",
        "c.jpg",
        "d.jpg",
    ]
    assert len(read(folder / "videos" / "metadata.jsonl")) == 1


def test_a_split_is_seeded_and_keeps_each_group_on_one_side(export, library, add):
    for n in range(40):
        give(library, [add_pair(library, add(f"{n}a.jpg"), add(f"{n}b.jpg"))], Verdict.DUPLICATE)
    first, again, other = (
        read(export("out.jsonl", "--split", "50/25/25", "--seed", seed)) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len({row["split"] for row in first[:3]}) == 1
    assert [sum(row["split"] == name for row in first) for name in splitting.NAMES] == [22, 11, 11]


def test_a_data_set_converts_what_its_readers_cannot_open(shelf, library, tmp_path):
    picture, frames = scene(1), film(2, 1.0, size=(162, 120))
    whole = write_photo(shelf / "a.jpg", picture).read_bytes()
    (shelf / "cut.jpg").write_bytes(whole[:-2000])
    write_photo(shelf / "wrong.heic", picture, format="PNG")
    pillow_heif.from_pillow(Image.fromarray(picture)).save(shelf / "b.heic")
    write_video(shelf / "a.mp4", frames)
    Image.fromarray(frames[0]).save(
        shelf / "b.gif", save_all=True, append_images=list(map(Image.fromarray, frames[1:])), duration=80
    )
    with python.open(library.path) as session:
        session.scan(tmp_path / "media")
        for a, b in ("a.jpg", "b.heic"), ("cut.jpg", "wrong.heic"), ("a.mp4", "b.gif"):
            session.label(shelf / a, shelf / b, "duplicate")
        session.export(tmp_path / "set", "huggingface")
    photos = [path for path in (tmp_path / "set/photos").iterdir() if path.stem != "metadata"]
    assert sorted(path.suffix for path in photos) == [".jpg", ".png", ".png", ".png"]
    for path in photos:
        with Image.open(path, formats=["JPEG", "PNG"]) as image:
            assert np.abs(np.asarray(image)[:100].astype(int) - picture[:100]).mean() < 6
    videos = list((tmp_path / "set/videos").glob("*.mp4"))
    for path in videos:
        with av.open(path) as container:
            assert len(list(container.decode(video=0))) == len(frames)
    assert len(videos) == 2
