"""Fitting lineage's network to measured pairs, and scoring it. `lineage_training` makes the pairs."""

from collections import Counter

import numpy as np

from twinsight.core.grouping.lineage import decision
from twinsight.core.model.lineage import UNDECIDED, Sign


def targets(pair):
    """For the child and then the parent, two rows by sign: the ways to it, and its signs. NaN is not taught.

    Of two siblings, one stands for the parent if it shows no sign and the other does.
    """
    child, parent = (set(pair.get(key, ())) for key in ("signs", "sibling_signs"))
    siblings, unsure = "sibling_signs" in pair, set(pair["maybe"]) | (child & parent)
    ways = set() if siblings and (parent or not child) else child or {"SAVED_AGAIN"}
    if siblings:
        unsure |= {"SAVED_AGAIN"} | ({"LESS_DETAIL", "ENLARGED"} if parent else set())
    rows = []
    for signs, (other, own) in (child | {"SAVED_AGAIN"}, pair["measures"]), (parent, pair["measures"][::-1]):
        maybe = set(unsure) if siblings or not rows else set()
        # Compression takes detail too, and colour can only be lost where there was some.
        loss = -own["busy_high_excess"]
        if loss > 0.4 and not rows:
            maybe.add("LESS_DETAIL")
        if loss > 1.6 and other["busy_high_power"] > 0.3 and not rows:
            signs.add("LESS_DETAIL")
        if other["grey"] > 0.3:
            signs.discard("GREY")
        if siblings:
            signs -= unsure
        shown = [1 if sign.name in signs else np.nan if sign.name in maybe else 0 for sign in Sign]
        rows.append([[sign.name in ways and not rows for sign in Sign], shown])
    return np.array(rows, np.float32)


def output_errors(z, y):
    """The slope of the loss, for pairs x sides x rows x signs. Its terms are cross-entropies: of the way from
    parent to child, of the direction alone, and of each sign.
    """
    chances = np.exp(z[:, :, 0] - z[:, :, 0].max(axis=(1, 2), keepdims=True)) + 1e-12
    wanted, forward = y[:, :, 0], chances * np.float32([[1], [0]])

    def shares(values):
        return values / (values.sum(axis=(1, 2), keepdims=True) + 1e-20)

    ways = (2 * shares(chances) - shares(wanted) - shares(forward)) * wanted.any(axis=(1, 2), keepdims=True)
    return np.stack([ways, np.nan_to_num(0.5 + 0.5 * np.tanh(z[:, :, 1] / 2) - y[:, :, 1])], axis=2)


def fit_one(x, y, seed, hidden=64, epochs=60, decay=0.2, noise=0.3):
    """One hidden layer, by AdamW. Noise and dropout on the inputs keep it from relying on any one."""
    rng, outputs = np.random.default_rng(seed), 2 * len(Sign)
    shapes = (x.shape[2], hidden), (hidden,), (hidden, outputs), (outputs,)
    net = [rng.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
    first, second = [0 * part for part in net], [0 * part + 1e-4 for part in net]
    for epoch in range(epochs):
        pace = 0.004 * (1 - epoch / epochs)
        for batch in np.array_split(rng.permutation(len(x)), len(x) // 32):
            seen = x[batch].reshape(-1, x.shape[2])
            seen = seen * (rng.random(seen.shape, np.float32) > 0.1) / 0.9
            seen += noise * rng.standard_normal(seen.shape, np.float32)
            inner = np.maximum(seen @ net[0] + net[1], 0)
            z = (inner @ net[2] + net[3]).reshape(y[batch].shape)
            error = output_errors(z, y[batch]).reshape(-1, outputs) / len(batch)
            back = error @ net[2].T * (inner > 0)
            slopes = seen.T @ back, back.sum(0), inner.T @ error, error.sum(0)
            for part, slope, mean, square in zip(net, slopes, first, second, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                part -= pace * (mean / (np.sqrt(square) + 1e-8) + decay * part * (part.ndim == 2))
    return net


def fit(pairs, nets=3, **settings):
    """Several networks, averaged as one wide one."""
    names = sorted({name for pair in pairs for side in pair["measures"] for name in side})
    x = np.array([[decision.inputs(*pair["measures"][::way], names) for way in (-1, 1)] for pair in pairs])
    y = np.array([targets(pair) for pair in pairs])
    least, most = np.percentile(x, [0.1, 99.9], axis=(0, 1))
    x = x.clip(least, most)
    mean, spread = x.mean(axis=(0, 1)), x.std(axis=(0, 1)) + 0.05
    scaled = ((x - mean) / spread).astype(np.float32)
    fitted = [fit_one(scaled, y, seed, **settings) for seed in range(nets)]
    hidden, hidden_bias, output, output_bias = zip(*fitted, strict=True)
    numbers = {
        "least": least,
        "most": most,
        "mean": mean,
        "spread": spread,
        "hidden": np.hstack(hidden),
        "hidden_bias": np.hstack(hidden_bias),
        "output": np.vstack(output) / nets,
        "output_bias": np.mean(output_bias, axis=0),
    }
    return {"names": np.array(names)} | {name: part.astype(np.float16) for name, part in numbers.items()}


def report(pairs, net):
    """By edit, how often the parent is found. By sign, how often it is stated, missed, or untrue."""
    tally = Counter()
    for pair in pairs:
        lineage, truth = decision.decide(*pair["measures"], net), targets(pair)
        if truth[0, 0].any():
            outcome = "right" if lineage.odds >= UNDECIDED else "wrong" if lineage.decided else "undecided"
            kind = "video" if "video" in pair["measures"][0] else "photo"
            tally.update((name, outcome) for name in (kind, *(f"{kind} {edit}" for edit in pair["edits"])))
        for stated, shown in zip((lineage.b, lineage.a), truth[:, 1], strict=True):
            for sign, true in zip(Sign, shown, strict=True):
                if sign in stated or true == 1:
                    tally[sign.name, "undecided" if sign not in stated else "right" if true else "wrong"] += 1
    for name in sorted({name for name, _ in tally}):
        print(
            f"{name:20}",
            *(f"{tally[name, outcome]:5} {outcome}" for outcome in ("right", "undecided", "wrong")),
        )
