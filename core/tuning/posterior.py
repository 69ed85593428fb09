"""Posterior draws of each stratum's share of duplicates: a hierarchical beta-binomial model.

A smooth curve over both measures carries labels across to strata that have none. Each stratum may depart from
the curve, so that where labels are many they decide, whatever shape the truth has.
"""

import numpy as np

from twinsight.core.tuning.strata import TYPICAL_DHASH, Shares, Strata

# More draws steady the ends of an interval, and delay the figures after each label.
DRAWS = 600
# Curves tried before the draws are picked from them, and the moves that each draw then makes.
_TRIED = 8_000
_MOVES = 40
# How many labels the curve is worth in each stratum. More gives narrower intervals, which miss more often
# when the truth is not smooth.
_PRIOR_WEIGHT = 12.0
_PARAMETERS = 8


def draw(strata: Strata, rng: np.random.Generator) -> Shares:
    """A row for each draw, with each stratum's share of duplicates."""
    curve = 1 / (1 + np.exp(-_log_odds(_fit(strata, rng), strata.far, strata.bits)))
    believed = _PRIOR_WEIGHT * curve
    return np.asarray(rng.beta(believed + strata.duplicate, _PRIOR_WEIGHT - believed + strata.distinct))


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


def _fit(strata: Strata, rng: np.random.Generator) -> Shares:
    """Draw curves from their posterior by importance resampling, then Metropolis steps."""
    labels = strata.duplicate + strata.distinct
    seen = np.flatnonzero(labels)
    # Labels of one stratum share its departure from the curve, so together they say less about the curve.
    worth = 1 / (1 + (labels[seen] - 1) / (_PRIOR_WEIGHT + 1))
    duplicates, counted = strata.duplicate[seen] * worth, labels[seen] * worth

    def log_likelihood(curves: Shares) -> Shares:
        log_odds = _log_odds(curves, strata.far[seen], strata.bits[seen])
        return np.asarray((log_odds * duplicates - np.log1p(np.exp(log_odds)) * counted).sum(1))

    tried = rng.standard_normal((_TRIED, _PARAMETERS))
    fits = log_likelihood(tried)
    weights = np.exp(fits - fits.max())
    picked = rng.choice(_TRIED, DRAWS, p=weights / weights.sum())
    curves, fits = tried[picked], fits[picked]
    for _ in range(_MOVES):
        # A preconditioned Crank-Nicolson move: it keeps the prior, so only the likelihood decides.
        stride = rng.uniform(size=(DRAWS, 1)) * rng.uniform(size=curves.shape) ** 2
        moved = np.sqrt(1 - stride**2) * curves + stride * rng.standard_normal(curves.shape)
        moved_fits = log_likelihood(moved)
        taken = np.log1p(-rng.uniform(size=DRAWS)) < moved_fits - fits
        curves[taken], fits[taken] = moved[taken], moved_fits[taken]
    return curves
