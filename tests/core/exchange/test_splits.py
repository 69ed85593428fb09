import random
from collections import Counter, defaultdict
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands import twinsight
from tests.core.exchange.test_export import read
from tests.rows import add_content, add_pair
from twinsight.core.exchange import splitting
from twinsight.core.exchange.splitting import NAMES, Split
from twinsight.core.library import labels
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review.verdicts import give

YES, NO = Verdict.DUPLICATE, Verdict.DISTINCT


@pytest.fixture
def label(library):
    """Call it with a verdict and pairs of numbers, each of which stands for a file."""
    ids = {}

    def run(verdict, *pairs):
        with library.transaction():
            for n in {end for pair in pairs for end in pair} - ids.keys():
                ids[n] = add_content(library, f"/{n}")
            give(library, [add_pair(library, ids[a], ids[b]) for a, b in pairs], verdict)

    return run


@pytest.fixture
def export(library, tmp_path):
    def run(*options):
        target = tmp_path / "out.jsonl"
        run.said = twinsight("export", target, "--split", "80/10/10", *options, "--library", library.path).err
        return {(int(r["path_a"][1:]), int(r["path_b"][1:])): r["split"] for r in read(target)}

    return run


def test_later_exports_only_add_and_keep_the_shares(label, export):
    rng, earlier = random.Random(0), {}
    for start in range(0, 1000, 100):
        label(YES, *((n, n + 1) for n in range(start, start + 40, 2)))
        label(NO, *((n + 50, rng.randrange(start + 40)) for n in range(start, start + 8)))
        now = export()
        assert earlier.items() <= now.items()
        earlier = now
    sets = Counter(now.values())
    assert len(now) > 250 and 20 <= sets["test"] <= 36 and 20 <= sets["validation"] <= 36


def test_a_label_that_joins_training_to_test_is_reported_and_the_test_files_are_withheld(
    library, label, export
):
    label(YES, *((n, n + 1) for n in range(0, 60, 2)))
    before = export()
    train, test = (next(pair for pair, name in before.items() if name == wanted) for wanted in NAMES[::2])
    label(YES, (train[0], test[0]))
    assert export() == {pair: name for pair, name in before.items() if pair != test}
    assert "2 left out: a new label joins two sets" in export.said
    labels.undo(library)
    assert export() == before


def test_another_seed_is_a_new_split_and_says_so(label, export):
    label(YES, *((n, n + 1) for n in range(0, 60, 2)))
    first = export()
    assert export("--seed", 1) != first
    assert "overlap those of 80/10/10, seed 0" in export.said
    assert export() == first


REJECTIONS = {
    "apart": [(100 + 2 * n, 101 + 2 * n) for n in range(4)],
    "a chain": [(2 * n, 2 * n + 2) for n in range(8)],
    "one scene": list(combinations(range(100, 108), 2)),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", REJECTIONS)
def test_each_set_of_a_small_export_has_both_verdicts(shape, seed):
    rows = [(PairKey(n, n + 1), YES) for n in range(0, 40, 2)] + [
        (PairKey(*k), NO) for k in REJECTIONS[shape]
    ]
    names = splitting.assign(rows, [], {}, Split(seed=seed)).names
    held = {(names[a], verdict) for (a, b), verdict in rows if names[a] == names[b]}
    assert held == {(name, verdict) for name in NAMES for verdict in (YES, NO)}


_IDS = st.integers(0, 30)


@given(st.lists(st.tuples(st.builds(PairKey.of, _IDS, _IDS), st.sampled_from(Verdict))), st.integers(0, 9))
def test_copies_never_part_and_no_file_changes_sets(rows, seed):
    kept, sides = {}, defaultdict(set)
    for count in len(rows) // 2, len(rows):
        names, leaked = splitting.assign(rows[:count], [], kept, Split(seed=seed))
        assert all(names[a] == names[b] for (a, b), verdict in rows[:count] if verdict is not NO)
        assert all(kept[n] != "train" for n in leaked)
        kept = {n: name for n, name in names.items() if n not in leaked}
        for n, name in kept.items():
            sides[n].add(name)
    assert all(len(one) == 1 for one in sides.values())


def test_rejections_that_chain_the_whole_library_still_leave_three_sets():
    rows = [(PairKey(n, n), YES) for n in range(200)] + [(PairKey(n, n + 1), NO) for n in range(199)]
    names = splitting.assign(rows, [], {}, Split()).names
    sets = Counter(names[a] if names[a] == names[b] else None for (a, b), _ in rows)
    assert min(sets[name] for name in NAMES) >= 30
    assert sets[None] < 20
