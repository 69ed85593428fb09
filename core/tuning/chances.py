"""The chance that an unlabelled pair is a duplicate, as draws from what the labels allow.

A smooth curve over both measures carries labels across to cells that have none. Each cell may depart from
the curve, so that where labels are many they decide, whatever shape the truth has.
"""

import numpy as np

from twinsight.core.tuning.cells import TYPICAL_DHASH, Cells, Shares

# More draws steady the ends of an interval, and delay the figures after each label.
DRAWS = 600
# Curves tried before the draws are picked from them, and the moves that each draw then makes.
_TRIED = 8_000
_MOVES = 40
# How many labels the curve is worth in each cell. More gives narrower intervals, which miss more often
# when the truth is not smooth.
_CURVE_WEIGHT = 12.0
_PARAMETERS = 8


def draw(cells: Cells, chance: np.random.Generator) -> Shares:
    """A row for each draw, with each cell's share of duplicates."""
    curve = 1 / (1 + np.exp(-_log_odds(_fit(cells, chance), cells.far, cells.bits)))
    believed = _CURVE_WEIGHT * curve
    return np.asarray(chance.beta(believed + cells.duplicate, _CURVE_WEIGHT - believed + cells.distinct))


def _log_odds(curves: Shares, far: Shares, bits: Shares) -> Shares:
    """Nearly all close pairs are duplicates, few far ones are, and somewhere between there is a drop.

    Each curve is a row of standard normal numbers, so the constants here are what is believed before any
    label: broadly enough that a dozen labels overrule it.
    """
    top, bottom, middle, width, slope, by_bits, shift, unaligned = curves.T[:, :, None]
    odd = bits - TYPICAL_DHASH
    past = far - (0.5 + 0.2 * middle + 0.1 * shift * odd)
    close = 0.5 - 0.5 * np.tanh(past / (0.08 * np.exp(0.9 * width)))
    beyond = -2.0 + 1.8 * bottom - 4 * np.exp(by_bits) * odd - (far >= 1) * (1 + 1.5 * unaligned)
    log_odds: Shares = close * (4.5 + 2.2 * top) + (1 - close) * beyond - 3 * np.abs(slope) * past
    return log_odds.clip(-12, 12)


def _fit(cells: Cells, chance: np.random.Generator) -> Shares:
    """Curves in proportion to how well they explain the labels: resampled, then moved by Metropolis steps."""
    labels = cells.duplicate + cells.distinct
    seen = np.flatnonzero(labels)
    # Labels of one cell share its departure from the curve, so together they say less about the curve.
    worth = 1 / (1 + (labels[seen] - 1) / (_CURVE_WEIGHT + 1))
    duplicates, counted = cells.duplicate[seen] * worth, labels[seen] * worth

    def fitness(curves: Shares) -> Shares:
        log_odds = _log_odds(curves, cells.far[seen], cells.bits[seen])
        return np.asarray((log_odds * duplicates - np.log1p(np.exp(log_odds)) * counted).sum(1))

    tried = chance.standard_normal((_TRIED, _PARAMETERS))
    fits = fitness(tried)
    weights = np.exp(fits - fits.max())
    picked = chance.choice(_TRIED, DRAWS, p=weights / weights.sum())
    curves, fits = tried[picked], fits[picked]
    for _ in range(_MOVES):
        # This kind of move keeps the normal prior, so only the labels have a say in accepting it.
        stride = chance.uniform(size=(DRAWS, 1)) * chance.uniform(size=curves.shape) ** 2
        moved = np.sqrt(1 - stride**2) * curves + stride * chance.standard_normal(curves.shape)
        moved_fits = fitness(moved)
        taken = np.log1p(-chance.uniform(size=DRAWS)) < moved_fits - fits
        curves[taken], fits[taken] = moved[taken], moved_fits[taken]
    return curves
