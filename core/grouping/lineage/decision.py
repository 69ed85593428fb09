"""From measures to a lineage, by a small neural network. `tests/benchmarks/lineage_training.py` fits it."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

import numpy as np

from twinsight.core.grouping.lineage.pictures import Measures
from twinsight.core.media.frames import Pixels
from twinsight.core.model.lineage import Lineage, Sign

# The log-odds from which a sign is stated. Lower gives more reasons, and more that are untrue.
_SURE = 1.0


def decide(a: Measures, b: Measures, net: dict[str, Pixels] | None = None) -> Lineage:
    net = net or _weights()
    of_a, of_b = _later(a, b, net), _later(b, a, net)
    odds = round(float(of_b[0] - of_a[0]) / 2, 3)
    return Lineage(odds, _signs(of_a[1:], a, b), _signs(of_b[1:], b, a))


def inputs(own: Measures, other: Measures, names: Sequence[str]) -> Pixels:
    mine, theirs = (np.array([side.get(name, 0.0) for name in names]) for side in (own, other))
    return np.concatenate([mine + theirs, mine - theirs])


@cache
def _weights() -> dict[str, Pixels]:
    with (resources.files(__package__) / "weights.npz").open("rb") as file:
        return dict(np.load(file))


def _later(own: Measures, other: Measures, net: dict[str, Pixels]) -> Pixels:
    """The log-odds that this is the later copy, and then those of each sign."""
    # Beyond the range that it was fitted on, a measure counts for no more.
    scaled = (inputs(own, other, net["names"].tolist()).clip(net["least"], net["most"]) - net["mean"]) / net[
        "spread"
    ]
    return np.asarray(
        np.maximum(scaled @ net["hidden"] + net["hidden_bias"], 0) @ net["output"] + net["output_bias"]
    )


def _signs(odds: Pixels, own: Measures, other: Measures) -> tuple[Sign, ...]:
    """Those that the network is sure of, unless a plain fact rules them out."""
    faster = own.get("rate", 0) - other.get("rate", 0)
    possible = {
        Sign.CROPPED: other["beyond"] > 0.1,
        Sign.BORDERED: own["beyond"] > 0.1,
        Sign.ENLARGED: own["scale"] > 0.02,
        Sign.GREY: own["grey"] > other["grey"],
        Sign.RECOLOURED: own["grey"] < 0.5,
        Sign.LOWER_FRAME_RATE: faster < -0.05,
        Sign.REPEATED_FRAMES: faster > 0.05,
    }
    return tuple(
        sign for sign, sure in zip(Sign, odds > _SURE, strict=True) if sure and possible.get(sign, True)
    )
