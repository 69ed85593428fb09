"""Running the matcher on a labelled folder, and keeping what its networks were given."""

import math
import pickle
from typing import NamedTuple
from unittest import mock

from tests.training import folders
from twinsight.core.matching import decision
from twinsight.core.matching.compare import compare
from twinsight.core.matching.network import Network
from twinsight.core.matching.search import entries, view_search
from twinsight.core.matching.search.index import SearchIndex
from twinsight.core.matching.subject import Subject
from twinsight.core.media.identity import fingerprint
from twinsight.core.signature.signing import sign

# Look-alikes kept for each file. More would let one crowd outweigh all else.
_CANDIDATES = 8
# The kind of a sample that is two large frames of a pair of videos.
FRAMES = "frames"


class Sample(NamedTuple):
    """`inputs` has the measurements for each network, by its name.

    It is empty if the pair was not lined up.
    """

    pair: folders.Labelled
    inputs: dict


def subject_of(path):
    identity = fingerprint(path)
    return Subject(path, identity, *sign(path, identity))


def _candidates(paths, works, most):
    """The pairs of numbers that the search proposes among files that have no work in common."""
    index, views = SearchIndex(), {n: subject_of(path).signature.views for n, path in enumerate(paths)}
    index.add(entries.of(list(views), [b""] * len(views), [each.tobytes() for each in views.values()]))
    return {
        (min(number, other), max(number, other))
        for number, each in views.items()
        for other in [
            n for n in view_search.near(index, each, lambda _: views) if not works[n] & works[number]
        ][:most]
    }


def label(folder):
    """Writes `pairs.csv` for a folder with a `truth.csv`."""
    names, facts = zip(*folders.listed(folder).items(), strict=True)
    found = _candidates([folder / "media" / name for name in names], [each[0] for each in facts], _CANDIDATES)
    folders.label(folder, {frozenset((names[a], names[b])) for a, b in found})


def chance_pairs(folder):
    """Generated files of different sources that the search confuses: by a frame, a backdrop or a layout."""
    sources = {name: pair.a_source for pair in folders.read(folder) for name in pair[:2]}
    names = list(sources)
    found = _candidates([folder / name for name in names], [{sources[name]} for name in names], 1)
    return [
        folders.Labelled(names[a], names[b], "variant", "chance", sources[names[a]], sources[names[b]])
        for a, b in sorted(found)
    ]


def measure(folder):
    """Writes `measured.pickle`.

    Pairs are looked at closely at lower and higher odds than usual, to learn from those too.
    """
    subjects, samples, seen = {}, [], []
    odds = Network.odds

    def record(network, measured):
        seen.append(measured)
        return odds(network, measured)

    wider = mock.patch.multiple(decision, WORTH_A_CLOSE_LOOK=-5, SETTLED=math.inf)
    with mock.patch.object(Network, "odds", record), wider:
        for pair in folders.read(folder):
            for name in pair[:2]:
                subjects[name] = subjects.get(name) or subject_of(folder / name)
            seen.clear()
            found, inputs = compare(subjects[pair.a], subjects[pair.b]), {}
            if found and "motion_alike" in found.measurements.pair:
                inputs = {"video": found.measurements} if found.measurements.pair["long_enough"] else {}
                frames = [each for each in seen if each.pair.get("videos")]
                samples += [Sample(pair._replace(kind=FRAMES), {"close": each}) for each in frames]
            elif found:
                inputs["first"] = next(each for each in reversed(seen) if "corners" not in each.pair)
                if "corners" in found.measurements.pair:
                    inputs["close"] = found.measurements
            samples.append(Sample(pair, inputs))
    (folder / "measured.pickle").write_bytes(pickle.dumps(samples))
