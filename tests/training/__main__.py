"""Rebuilds the matcher's weights from labelled folders. docs/matching.md has the steps."""

import pickle
from collections import Counter, defaultdict
from pathlib import Path
from zlib import crc32

import click
import numpy as np

from tests.training import fitting, folders, measuring
from twinsight.core.matching import decision
from twinsight.core.matching.network import Odds

WEIGHTS = Path(__file__).parents[2] / "core" / "matching" / "weights.npz"
FOLDER = click.Path(file_okay=False, path_type=Path)
_MEMBERS = 6
# Real pairs, whose edits nobody has named, and frames of videos are few, and count this many times.
_REAL = 3.0
# So are look-alikes among the videos.
_OTHER_TAKE = 2.0


@click.group()
def main():
    pass


@main.command()
@click.argument("out", type=FOLDER)
@click.argument("sources", type=FOLDER, nargs=-1, required=True)
@click.option("--families", default=600)
@click.option("--seed", default="1")
@click.option("--videos", is_flag=True)
def generate(out, sources, families, seed, videos):
    """Make a labelled folder from the originals in others, which must hold both photos and videos."""
    folders.generate(out, sources, families, seed, videos)
    if not videos:
        folders.write(out, folders.read(out) + measuring.chance_pairs(out))


@main.command()
@click.argument("labelled", type=FOLDER, nargs=-1, required=True)
def measure(labelled):
    """Run the matcher on each folder's pairs. Needed again whenever a measurement changes."""
    for folder in labelled:
        if not (folder / "pairs.csv").exists():
            measuring.label(folder)
        measuring.measure(folder)


@main.command()
@click.argument("labelled", type=FOLDER, nargs=-1, required=True)
@click.option("--folds", default=0, help="Only cross-validate, in this many folds, and write no weights.")
@click.option("--errors", type=click.File("w"), help="List the pairs that cross-validation gets wrong here.")
def fit(labelled, folds, errors):
    """Fit the networks that these folders have measurements for."""
    samples = [
        (f.name, each) for f in labelled for each in pickle.loads((f / "measured.pickle").read_bytes())
    ]
    entries, odds = dict(np.load(WEIGHTS)) if WEIGHTS.exists() else {}, defaultdict(dict)
    for name in ("first", "close", "video"):
        chosen = [number for number, (_, each) in enumerate(samples) if name in each.inputs]
        if not chosen:
            continue
        pairs = [samples[number][1].pair for number in chosen]
        inputs = fitting.Inputs([samples[number][1].inputs[name] for number in chosen])
        targets = np.array([fitting.TARGETS[pair.relation] for pair in pairs], np.float32)
        importance = np.array(
            [_REAL if pair.kind in ("", measuring.FRAMES) else 1 for pair in pairs],
            np.float32,
        )
        if name == "video":
            importance = np.where(targets[:, 0] == 0, _OTHER_TAKE, 1).astype(np.float32)
        fold_of = np.array(
            [[crc32(source.encode()) % max(folds, 1) for source in pair[-2:]] for pair in pairs]
        )
        fair = np.array([_is_fair(samples[number][1], name) for number in chosen])
        for fold in range(folds):
            rows, held = (
                np.flatnonzero(fair & (fold_of != fold).all(1)),
                np.flatnonzero(fold_of[:, 0] == fold),
            )
            members = [fitting.fit(inputs, rows, targets, importance, seed) for seed in range(_MEMBERS)]
            for row, found in zip(held, inputs.odds(members, held), strict=True):
                odds[chosen[row]][name] = found
        if not folds:
            members = [
                fitting.fit(inputs, np.flatnonzero(fair), targets, importance, seed)
                for seed in range(_MEMBERS)
            ]
            entries |= fitting.stored(name, inputs.network(members))
    if folds:
        _report(samples, odds, errors)
    else:
        with WEIGHTS.open("wb") as file:
            np.savez_compressed(file, **entries)


def _is_fair(sample, name):
    """Copies that were aligned wrongly, or hardly overlap, would teach that chance alignments are copies."""
    return sample.pair.relation == "variant" or decision.could_be_copies(sample.inputs[name])


def _report(samples, odds, errors):
    """The networks alone: the search, capture times and templates are not in these figures."""
    counts = defaultdict(Counter)
    for number, (folder, (pair, inputs)) in enumerate(samples):
        if pair.kind == measuring.FRAMES:
            continue
        found = odds[number]
        first = Odds(*found.get("video", found.get("first", (-99, -99))))
        copy, same = first
        small_print = "close" in found and decision.needs_small_print(first, inputs["first"])
        if "close" in found and decision.needs_a_close_look(first, small_print):
            copy, same = decision.combined(first, Odds(*found["close"]), small_print)
        if not all(map(decision.could_be_copies, inputs.values())):
            copy = min(copy, -4)
        is_same = min(copy, same) >= decision.SURELY
        if "video" not in found:
            is_same &= small_print and decision.shows_no_difference(inputs["close"])
        is_copy = pair.relation in ("same", "edited", "copy")
        outcomes = {
            "copies": is_copy,
            "found": is_copy and copy >= 0,
            "look-alikes": pair.relation == "variant",
            "false": pair.relation == "variant" and copy >= 0,
            "plain": pair.relation == "same",
            "called same": pair.relation == "same" and is_same,
            "edits called same": pair.relation == "edited" and is_same,
            "false same": not is_copy and is_same,
        }
        counts[folder].update({key: int(value) for key, value in outcomes.items()})
        if errors and (
            outcomes["false"]
            or is_copy != outcomes["found"]
            or (is_same and pair.relation not in ("same", "copy"))
        ):
            print(folder, *pair[:4], f"{copy:.1f}", f"{same:.1f}", sep="\t", file=errors)
    for folder, count in counts.items():
        print(f"{folder:20}", ", ".join(f"{number} {what}" for what, number in count.items()))


main()
