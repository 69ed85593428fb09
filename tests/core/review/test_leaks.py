from itertools import pairwise

import pytest

import twinsight as python
from tests.commands import twinsight
from tests.rows import VIDEO, add_content, add_pair
from twinsight.core.library import pairs, problems
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Relation, Verdict
from twinsight.core.review.verdicts import give


@pytest.fixture
def root(library, tmp_path):
    """A training and a test set, in which each test file's name says whether it leaks."""

    def add(*names, **facts):
        return add_content(library, *(tmp_path / name for name in names), **facts)

    clip, film = add("test/leak clip.mp4", facts=VIDEO), add("train/film.mp4", facts=VIDEO)
    add_pair(library, clip, film, 5.0, None, Kind.VIDEO, Alignment(extent=Extent.A_IN_B))
    both = add("test/leak bytes.jpg", "train/bytes.jpg")
    add_pair(library, both, both, 0.0)
    photo = add("train/photo.jpg")
    add_pair(library, photo, add("test/leak edited.jpg"), 9.0)
    give(library, [add_pair(library, photo, add("test/leak confirmed.jpg"), 40.0)], Verdict.DUPLICATE)
    give(library, [add_pair(library, photo, add("test/clean rejected.jpg"), 12.0)], Verdict.DISTINCT)
    key = PairKey(photo, add("test/clean take.jpg"))
    pairs.save(library, key, Kind.PHOTO, 30.0, 9, Alignment(), 1, relation=Relation.VARIANT)
    add_pair(library, add("test/clean one.jpg"), add("test/clean two.jpg", "train2/other.jpg"))
    problems.save(library, tmp_path / "test/broken.jpg", "It is damaged.")
    return tmp_path


def between(library, root, *options, folders=("train", "test"), status=0):
    named = (root / name for name in folders)
    return twinsight("pairs", "--between", *named, *options, "--library", library.path, status=status)


def names(rows, column):
    return [row[column].replace("\\", "/").rpartition("/")[2] for row in rows]


def test_pairs_between_two_folders_put_the_first_folder_first_and_count_the_leaks(library, root):
    found = between(library, root)
    assert names(found.rows, "path_a") == ["bytes.jpg", "film.mp4", "photo.jpg", "photo.jpg"]
    assert found.rows[1]["extent"] == "b_in_a"
    assert "Of 9 files in test, 4 have a copy in train and 4 are clean. 1 " in found.err
    clean = names(between(library, root, "--clean").rows, "path")
    assert len(clean) == 4 and all(name.startswith("clean") for name in clean)


def test_relation_and_kind_narrow_the_pairs(library, root):
    assert names(between(library, root, "--relation", "variant").rows, "path_b") == ["clean take.jpg"]
    assert names(between(library, root, "--kind", "video").rows, "path_b") == ["leak clip.mp4"]
    with python.open(library.path) as session:
        assert len(session.pairs(relation=["identical", "variant"])) == 2


def test_a_test_set_inside_the_training_folder_is_not_its_own_leak(library, root):
    clean = between(library, root, "--clean", folders=("", "test")).rows
    assert names(clean, "path") == ["clean rejected.jpg", "clean take.jpg"]


def test_in_a_large_group_a_copy_leaks_without_a_pair_of_its_own(library, tmp_path):
    chain = [add_content(library, tmp_path / f"{'test' if n else 'train'}/{n}.jpg") for n in range(40)]
    for a, b in pairwise(chain):
        add_pair(library, a, b)
    add_content(library, tmp_path / "test/alone.jpg")
    with python.open(library.path) as session:
        found = session.leaks(tmp_path / "train", tmp_path / "test")
    assert (len(found.affected), found.clean) == (39, [tmp_path / "test/alone.jpg"])


@pytest.mark.parametrize(
    ("folders", "cause"), [(("trian", "test"), "no file under"), (("test", "test"), "twice")]
)
def test_a_wrong_folder_is_an_error_and_not_a_clean_set(library, root, folders, cause):
    refused = between(library, root, "--clean", folders=folders, status=1)
    assert cause in refused.err and not refused.out
