"""Fitting the networks of `core/matching/network.py`, with Adam and dropout."""

from dataclasses import fields

import numpy as np

from twinsight.core.matching.network import Network, ranks, table, with_bias

_KNOTS, _REGIONS, _BATCH = 9, 5, 256
_REGION_UNITS, _POOLED, _UNITS = 32, 16, 48
_STEPS, _RATE, _DECAY, _DROPOUT = 2000, 0.01, 0.12, 0.12
# Some labels are wrong or arguable, so the odds are never pushed past about 1 in 300.
_SMOOTHING = 0.003
# For each relation: whether it is a copy, and whether the same. NaN is unknown.
TARGETS = {
    "same": (1, 1),
    "edited": (1, 0),
    "copy": (1, np.nan),
    "variant": (0, 0),
    "not same": (np.nan, 0),
}


class Inputs:
    """The measurements of many pairs, as the ranks that a network takes."""

    def __init__(self, measured):
        regions = [region for each in measured for region in each.regions[:_REGIONS]]
        self.names, self.knots, self.pair = _ranked([each.pair for each in measured])
        self.region_names, self.region_knots, self.regions = _ranked(regions)
        self.counts = np.array([min(len(each.regions), _REGIONS) for each in measured])
        self.starts = np.cumsum(self.counts) - self.counts

    def batch(self, rows):
        """The pairs' inputs, those of their regions, and a mask that places each region in its pair."""
        mask = np.arange(_REGIONS) < self.counts[rows, None]
        return self.pair[rows], self.regions[(self.starts[rows, None] + np.arange(_REGIONS))[mask]], mask

    def network(self, members):
        return Network(
            self.names,
            self.knots,
            self.region_names,
            self.region_knots,
            *map(np.array, zip(*members, strict=True)),
        )

    def odds(self, members, rows):
        return np.mean([_forward(weights, *self.batch(rows))[0] for weights in members], axis=0)


def _ranked(rows):
    names = np.array(sorted(rows[0]))
    values = table(rows, names)
    knots = np.quantile(values, [0.005, 0.04, *np.linspace(0.15, 0.85, _KNOTS - 4), 0.96, 0.995], axis=0).T
    varied = knots[:, -1] > knots[:, 0]
    knots = knots[varied].astype(np.float32)
    return names[varied], knots, ranks(values[:, varied], knots).astype(np.float32)


def _forward(weights, pair, regions, mask):
    context, region_in, region_out, hidden, out = weights
    first = with_bias(np.maximum(regions @ region_in + (pair @ context)[mask.nonzero()[0]], 0))
    each = np.zeros((*mask.shape, _POOLED), np.float32)
    each[mask] = np.maximum(first @ region_out, 0)
    inputs = np.hstack([pair, each.max(1), each.sum(1) / 4])
    last = with_bias(np.maximum(inputs @ hidden, 0))
    return last @ out, (first, each, inputs, last)


def _gradients(weights, pair, regions, mask, targets, importance):
    _, _, region_out, hidden, out = weights
    odds, (first, each, inputs, last) = _forward(weights, pair, regions, mask)
    error = (
        np.nan_to_num(1 / (1 + np.exp(-odds.clip(-30, 30))) - (targets * (1 - 2 * _SMOOTHING) + _SMOOTHING))
        * importance
        / len(pair)
    )
    d_last = (error @ out[:-1].T) * (last[:, :-1] > 0)
    d_most, d_sum = np.split((d_last @ hidden[-2 * _POOLED :].T)[:, None], 2, axis=2)
    d_each = ((d_most * (each == each.max(1, keepdims=True)) + d_sum / 4) * (each > 0))[mask]
    d_first = (d_each @ region_out[:-1].T) * (first[:, :-1] > 0)
    return (
        pair[mask.nonzero()[0]].T @ d_first,
        regions.T @ d_first,
        first.T @ d_each,
        inputs.T @ d_last,
        last.T @ error,
    )


def fit(inputs, rows, targets, importance, seed):
    """One member of an ensemble, from these rows."""
    rng, wide = np.random.default_rng(seed), inputs.pair.shape[1]
    shapes = (wide, _REGION_UNITS), (inputs.regions.shape[1], _REGION_UNITS), (_REGION_UNITS + 1, _POOLED)
    shapes += (wide + 2 * _POOLED, _UNITS), (_UNITS + 1, 2)
    weights = [rng.standard_normal(shape, np.float32) * shape[0] ** -0.5 for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    steps = min(_STEPS, len(rows) // 3)
    for step, batch in enumerate(rng.choice(rows, (steps, _BATCH)), 1):
        pair, regions, mask = inputs.batch(batch)
        for part in (pair, regions):
            part[:, :-1] *= (rng.random(part[:, :-1].shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        rate = _RATE * min(step / 50, 1 - step / steps)
        gradients = _gradients(weights, pair, regions, mask, targets[batch], importance[batch, None])
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7) + _DECAY * weight)
    return weights


def stored(name, network):
    """Its entries in the file of weights. Layers are kept in 16 bits."""
    parts = {field.name: getattr(network, field.name) for field in fields(network)}
    return {
        f"{name}.{key}": part.astype(np.float16) if part.ndim == 3 else part for key, part in parts.items()
    }
