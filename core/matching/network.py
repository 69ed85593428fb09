"""The learned model: a small ensemble of Deep Sets networks, run with NumPy.

Each region of a pair passes through two layers, the results are pooled, and two more layers take those and
the pair's own measurements to two log-odds. `tests/training` fits the weights.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from twinsight.core.model.arrays import Array

WEIGHTS = Path(__file__).with_name("weights.npz")


class Measurements(NamedTuple):
    """Named numbers about a pair, and about each of the largest regions in which it differs."""

    pair: Mapping[str, float]
    regions: Sequence[Mapping[str, float]]


class Odds(NamedTuple):
    """Log-odds that two files are copies, and, if they are, that they are the same."""

    copy: float
    same: float


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """`knots` are quantiles of each named input.

    The layers have one matrix for each member of the ensemble.
    """

    names: Array
    knots: Array
    region_names: Array
    region_knots: Array
    context: Array
    region_in: Array
    region_out: Array
    hidden: Array
    out: Array

    def odds(self, measured: Measurements) -> Odds:
        pair = ranks(table([measured.pair], self.names), self.knots)
        regions = ranks(table(measured.regions, self.region_names), self.region_knots)
        each = np.maximum(regions @ self.region_in + pair @ self.context, 0)
        each = np.maximum(with_bias(each) @ self.region_out, 0)
        pooled = each.max(1, keepdims=True, initial=0), each.sum(1, keepdims=True) / 4
        inputs = np.concatenate([np.broadcast_to(pair, (len(each), *pair.shape)), *pooled], axis=2)
        return Odds(*(with_bias(np.maximum(inputs @ self.hidden, 0)) @ self.out).mean((0, 1)).tolist())


@cache
def network(name: str) -> Network:
    with np.load(WEIGHTS) as stored:
        parts = [stored[f"{name}.{field.name}"] for field in fields(Network)]
    return Network(*(part.astype(np.float32) if part.dtype == np.float16 else part for part in parts))


def table(rows: Sequence[Mapping[str, float]], names: Array) -> Array:
    columns = names.tolist()
    return np.array([[row[name] for name in columns] for row in rows], np.float32).reshape(-1, len(columns))


def ranks(values: Array, knots: Array) -> Array:
    """Each value's place among those seen in training, from -1 to 1. So no input is ever out of range."""
    steps = (values[..., None] - knots[:, :-1]) / (np.diff(knots) + 1e-9)
    return with_bias(2 * np.clip(steps, 0, 1).mean(-1) - 1)


def with_bias(values: Array) -> Array:
    return np.concatenate([values, np.ones((*values.shape[:-1], 1), values.dtype)], axis=-1)
