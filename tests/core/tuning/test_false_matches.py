import json

import numpy as np
import pytest

import twinsight
from tests.benchmarks.scale import clustered_hashes
from tests.core.tuning.test_tuning import threshold
from tests.rows import add_content, add_pair
from twinsight.core.library import signatures
from twinsight.core.model.alignment import Rect
from twinsight.core.model.pairs import Verdict
from twinsight.core.review.verdicts import give
from twinsight.core.signature.signature import VIEW, Signature


@pytest.fixture(scope="module")
def hashes():
    """Of unrelated pictures: every tenth is a near copy, and is left out."""
    return clustered_hashes(50_000, 1)[np.arange(50_000) % 10 != 0, 0]


def add_hashes(library, hashes):
    with library.transaction():
        ids = [add_content(library, f"/{n}-{hashed}.jpg") for n, hashed in enumerate(hashes)]
        for content_id, hashed in zip(ids, hashes, strict=True):
            signatures.save(library, content_id, Signature((int(hashed),), 0, Rect(), np.zeros(0, VIEW)))
    return ids


def figures(library, *options):
    return json.loads(threshold(library, "--json", *options).out)


def test_a_thousand_files_predict_what_happens_among_forty_thousand(library, hashes, tmp_path):
    add_hashes(library, hashes[:1000])
    nearest = np.array([np.bitwise_count(hashes[5000:] ^ new).min() for new in hashes[1000:5000]])
    options = "--measure", "dhash_distance", "--production-size", 40_000
    found = figures(library, *options, "--set", "production", "--report", tmp_path / "report.html")
    assert found["threshold"] == found["suggestions"]["production"]
    assert (nearest <= found["threshold"]).mean() < 0.02 < (nearest <= found["threshold"] + 3).mean()
    assert found["extrapolated"]
    assert "extrapolated</td>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "among 40,000 files" in threshold(library, *options).out
    with twinsight.open(library.path) as session:
        forecast = session.false_matches("photo", "dhash_distance", production_size=40_000)
    for bits in (6, 10, 14):
        _, low, high = forecast.at(bits).wrongly_matched
        assert low <= (nearest <= bits).mean() <= high < low + 0.6
    assert not forecast.at(14).extrapolated


def test_copies_are_no_false_matches_until_they_are_rejected(library, hashes):
    ids = add_hashes(library, [*hashes[:300], *hashes[:20]])
    keys = [add_pair(library, a, b, 2.0, 0) for a, b in zip(ids, ids[300:], strict=False)]
    assert figures(library, "--measure", "dhash_distance")["false_match_rate"]["value"] < 1e-5
    assert figures(library)["only_bounded"]
    give(library, keys, Verdict.DISTINCT)
    for measure in ("dhash_distance", "distance"):
        found = figures(library, "--measure", measure)
        assert found["false_match_rate"]["value"] == pytest.approx(20 / (320 * 319 / 2), rel=0.25)
        assert not found["extrapolated"]


def test_a_library_without_false_pairs_promises_nothing_about_a_large_one(library, hashes):
    add_pair(library, *add_hashes(library, hashes[:40])[:2])
    found = figures(library)
    assert (found["false_match_rate"]["value"], found["suggestions"]["production"]) == (0, None)
    assert found["wrongly_matched"]["high"] > 0.9
    assert "too few false pairs" in threshold(library, "--set", "production", status=1).err


@pytest.mark.parametrize("option", [("--production-size", 0), ("--false-share", 5), ("--false-share", "nan")])
def test_an_impossible_production_is_refused(library, option):
    assert " from 1 to " in (err := threshold(library, *option, status=1).err) or "between 0 and 1" in err
