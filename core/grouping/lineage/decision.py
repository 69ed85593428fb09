"""From measures to a lineage, by a small neural network. `tests/benchmarks/lineage_training.py` fits it."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

import numpy as np

from twinsight.core.grouping.lineage.pictures import Measures
from twinsight.core.model.arrays import Array
from twinsight.core.model.lineage import UNDECIDED, Lineage, Sign

Network = dict[str, Array]

# The log-odds from which a sign is stated. Lower gives more reasons, and more that are untrue.
_SURE = 0.8


def decide(a: Measures, b: Measures, net: Network | None = None) -> Lineage:
    """For each direction, the network scores every kind of edit as the way from one file to the other.

    The odds compare the two sums. So added grain is one explanation of a noisier file, and lost detail
    another, and neither has to be averaged with the other.
    """
    net = net or _weights()
    (ways_to_a, signs_of_a), (ways_to_b, signs_of_b) = _outputs(a, b, net), _outputs(b, a, net)
    odds = round(float(np.logaddexp.reduce(ways_to_b) - np.logaddexp.reduce(ways_to_a)), 3)
    return Lineage(odds, _signs(signs_of_a, a, b, -odds), _signs(signs_of_b, b, a, odds))


def inputs(own: Measures, other: Measures, names: Sequence[str]) -> Array:
    mine, theirs = (np.array([side.get(name, 0.0) for name in names]) for side in (own, other))
    return np.concatenate([mine + theirs, mine - theirs])


@cache
def _weights() -> Network:
    with (resources.files(__package__) / "weights.npz").open("rb") as file:
        return dict(np.load(file))


def _outputs(own: Measures, other: Measures, net: Network) -> Array:
    """Two rows, by `Sign`: its score as the way to this file, and the log-odds that this file has it."""
    # Beyond the range that it was fitted on, a measure counts for no more.
    seen = inputs(own, other, net["names"].tolist()).clip(net["least"], net["most"])
    hidden = np.maximum((seen - net["mean"]) / net["spread"] @ net["hidden"] + net["hidden_bias"], 0)
    return np.asarray(hidden @ net["output"] + net["output_bias"]).reshape(2, len(Sign))


def _signs(sureness: Array, own: Measures, other: Measures, later: float) -> tuple[Sign, ...]:
    """Those that the network is sure of, unless a plain fact rules them out."""
    faster = own.get("rate", 0) - other.get("rate", 0)
    possible = {
        Sign.CROPPED: other["has_beyond"] > 0.5,
        Sign.BORDERED: own["has_beyond"] > 0.5,
        Sign.ENLARGED: own["scale"] > 0.02 and later >= UNDECIDED,
        Sign.LESS_DETAIL: later > 0 or own["scale"] < -0.02 or other["busy_high_excess"] > 2,
        Sign.GREY: own["grey"] > 0.3 > other["grey"],
        Sign.RECOLOURED: own["grey"] <= 0.3,
        Sign.LOWER_FRAME_RATE: faster < -0.05,
        Sign.REPEATED_FRAMES: faster > 0.05 and later >= UNDECIDED,
        Sign.SAVED_AGAIN: later >= UNDECIDED,
    }
    sure = (sign for sign, odds in zip(Sign, sureness, strict=True) if odds > _SURE)
    return tuple(sign for sign in sure if possible.get(sign, True))
