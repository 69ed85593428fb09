from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from tests.commands import twinsight
from tests.core.exchange.test_export import read
from tests.core.tuning.test_false_matches import add_hashes
from tests.rows import add_pair
from twinsight.core.library import labels, pairs
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Relation, Verdict
from twinsight.core.review import negatives
from twinsight.core.review.verdicts import give


@pytest.fixture
def ids(library):
    """Sixty pictures, the first seven of one room, and then a copy of each of the last twenty."""
    hashes = np.random.default_rng(0).integers(2**63, size=60).tolist()
    ids = add_hashes(library, hashes + hashes[40:])
    for key in combinations(ids[:7], 2):
        pairs.save(library, PairKey(*key), Kind.PHOTO, 30.0, 9, Alignment(), 1, relation=Relation.VARIANT)
    for a, b in zip(ids[40:], ids[60:], strict=False):
        add_pair(library, a, b, 2.0, 0)
    return ids


def test_negatives_are_spread_over_the_library_and_are_never_copies(library, ids):
    keys = negatives.nearest(library, 200)
    pictures = [[n if n <= 60 else n - 20 for n in key] for key in keys]
    uses = Counter(n for two in pictures for n in two)
    assert all(a != b for a, b in pictures)
    assert len(uses) >= 55 and max(uses.values()) == 2
    assert 2 <= sum(key.b <= 7 for key in keys) <= 7


def test_the_listed_negatives_can_be_labelled_and_are_not_offered_again(library, ids):
    first = twinsight("negatives", "--count", 10, "--library", library.path).rows
    keys = negatives.nearest(library, 10)
    assert [tuple(map(str, pair.paths)) for pair in pairs.load(library, keys)] == [
        (row["path_a"], row["path_b"]) for row in first
    ]
    give(library, keys, Verdict.DISTINCT)
    assert not set(keys) & set(negatives.nearest(library, 200))


def test_added_negatives_are_marked_as_the_models_and_never_come_back_as_labels(library, ids, tmp_path):
    give(library, [PairKey(1, 2)], Verdict.UNSURE)
    target = tmp_path / "out.parquet"
    twinsight("export", target, "--add", "variant", "--add", "nearest", "--library", library.path)
    own, *added = read(target)
    assert (own["verdict"], own["model_labelled"]) == ("unsure", False)
    assert {(row["verdict"], row["model_labelled"], row["reviewer"]) for row in added} == {
        ("distinct", True, "")
    }
    assert sum(row["relation"] == "variant" for row in added) == 20 < len(added) - 30
    twinsight("import-labels", target, "--skip-missing", "--library", library.path)
    assert len(labels.every(library)) == 1
