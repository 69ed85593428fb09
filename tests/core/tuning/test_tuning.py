import json

import numpy as np
import pytest

from tests.benchmarks.calibration import calibrate, true_figures
from tests.commands import twinsight
from tests.rows import add_content, add_pair
from tests.spread import add_spread
from twinsight.core.library import settings, signatures
from twinsight.core.model.alignment import Rect
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Verdict
from twinsight.core.model.tuning import Aim
from twinsight.core.review import candidates
from twinsight.core.review.verdicts import give
from twinsight.core.signature.signature import VIEW, Signature
from twinsight.core.tuning import study as studies


def label(library, truth, keys):
    for verdict, wanted in ((Verdict.DUPLICATE, True), (Verdict.DISTINCT, False)):
        give(library, [key for key in keys if truth[key][1] == wanted], verdict)


def study(library, measure=Measure.DISTANCE):
    return studies.study(library, studies.survey(library, Kind.PHOTO, measure))


def threshold(library, *options, status=0):
    return twinsight("threshold", *options, "--library", library.path, status=status)


def test_without_labels_there_is_no_figure_and_the_valley_is_suggested(library):
    add_spread(library)
    studied = study(library)
    assert (studied.at(20).precision, studied.at(20).recall) == (None, None)
    assert "Too few labels" in studied.at(20).caveat
    assert 19 < studied.suggestions()[Aim.VALLEY] < 27


def test_the_valley_lies_before_the_look_alikes_and_not_before_the_random_pairs(library):
    add_spread(library, centres=(4, 48))
    for bits in range(40):
        add_hashed(library, bits)
    assert 14 < study(library).survey.valley < 30


def test_one_hill_has_no_valley(library):
    add_spread(library, centres=(30, 32))
    assert study(library).survey.valley is None


def test_confirming_only_the_closest_pairs_gives_no_figure(library):
    truth = add_spread(library)
    label(library, truth, list(truth)[:50])
    assert "only close pairs" in study(library).at(20).caveat


def test_labelling_the_closest_first_does_not_inflate_precision(library):
    truth = add_spread(library)
    label(library, truth, list(truth)[:250] + list(truth)[250::20])
    studied = study(library)
    true_precision = true_figures(studied.scale, truth)[0][400]
    naive = studied.distribution.within(40, Verdict.DUPLICATE) / (
        studied.at(40).within - studied.distribution.waiting(40)
    )
    estimate = studied.at(40).precision
    assert estimate.low <= true_precision <= estimate.high < naive - 0.25


def test_labels_chosen_by_distance_do_not_inflate_the_precision_of_dhash(library):
    keys = [
        add_pair(
            library, add_content(library, f"/{n}a"), add_content(library, f"/{n}b"), 90 if n % 2 else 3, 4
        )
        for n in range(200)
    ]
    give(library, keys[::2], Verdict.DUPLICATE)
    give(library, keys[1:20:2], Verdict.DISTINCT)
    assert study(library, Measure.DHASH).at(5).precision.value == pytest.approx(0.5, abs=0.05)


def test_with_every_pair_labelled_the_figures_are_exact(library):
    truth = add_spread(library, 40, 60)
    label(library, truth, truth)
    studied = study(library)
    precision, f1 = true_figures(studied.scale, truth)
    assert studied.at(30).precision == pytest.approx((precision[300],) * 3)
    suggested = studied.suggestions(0.9)
    assert f1[studied.scale.nearest_step(suggested[Aim.BEST_F1])] == pytest.approx(f1.max())
    loosest = studied.scale.nearest_step(suggested[Aim.PRECISION])
    assert precision[loosest] == min(precision[loosest:][precision[loosest:] >= 0.9])
    assert (studied.settled, studied.question) == (True, None)


def test_calibrate_finds_the_best_threshold_and_says_to_stop(library):
    truth = add_spread(library)
    studied = calibrate(library, studies.survey(library, Kind.PHOTO, Measure.DISTANCE), truth, seed=0)
    f1 = true_figures(studied.scale, truth)[1]
    assert studied.settled
    assert f1[studied.scale.nearest_step(studied.best)] >= f1.max() - 0.02


def test_the_command_prints_the_figures_and_its_threshold_governs_pairs(library):
    truth = add_spread(library, 40, 60)
    label(library, truth, truth)
    figures = json.loads(threshold(library, "--set", "best-f1", "--json").out)
    assert figures["threshold"] == figures["suggestions"]["best-f1"]
    assert len(twinsight("pairs", "--library", library.path).rows) == figures["within"]
    assert f"{figures['precision']['value']:.1%}" in threshold(library).out
    threshold(library, "--measure", "dhash_distance", "--set", "3")
    assert len(twinsight("pairs", "--library", library.path).rows) == sum(d < 8 for d, _ in truth.values())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("101", "from 0 to 100"),
        ("nan", "from 0 to 100"),
        ("1,5", "neither a number"),
        ("best-f1", "Too few labels"),
    ],
)
def test_a_threshold_that_cannot_be_set_is_refused(library, value, cause):
    add_spread(library, 5, 5)
    before = settings.threshold(library, Kind.PHOTO)
    assert cause in threshold(library, "--set", value, status=1).err
    assert settings.threshold(library, Kind.PHOTO) == before


def test_the_report_needs_no_other_file_and_keeps_names_as_text(library, tmp_path):
    truth = add_spread(library, 40, 60)
    label(library, truth, truth)
    give(library, [add_pair(library, 1, add_content(library, "/<script>.jpg"), 1.0)], Verdict.DISTINCT)
    printed = json.loads(threshold(library, "--report", tmp_path / "report.html", "--json").out)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{printed['recall']['value']:.1%}" in page
    assert "&lt;script&gt;.jpg" in page
    assert not any(outside in page for outside in ("<script", "src=", "href=", "url("))


def add_hashed(library, bits):
    content_id = add_content(library, f"/{bits}.jpg")
    hashed = 0xFFFF << 48 | (1 << bits) - 1
    signatures.save(library, content_id, Signature((hashed,), 0, Rect(), np.zeros(0, VIEW)))


def test_a_threshold_past_the_search_extends_it_from_the_signatures(library):
    for bits in (0, 8, 20):
        add_hashed(library, bits)
    assert "have not all been found" in study(library, Measure.DHASH).at(12).caveat
    threshold(library, "--measure", "dhash_distance", "--set", "12")
    assert sorted(
        int(row["dhash_distance"]) for row in twinsight("pairs", "--library", library.path).rows
    ) == [8, 12]
    assert candidates.complete_to(library, Kind.PHOTO) == 12
    add_hashed(library, 30)
    assert json.loads(threshold(library, "--json").out)["within"] == 3


def test_a_search_that_would_flood_the_library_is_refused(library, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_NEW_PAIRS", 2)
    for bits in (0, 8, 20):
        add_hashed(library, bits)
    assert (
        "too many to list" in threshold(library, "--measure", "dhash_distance", "--set", "30", status=1).err
    )
    assert twinsight("pairs", "--all", "--library", library.path).rows == []
