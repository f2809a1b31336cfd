"""Logistic and Poisson regression by Newton's method.

scikit-learn finds the same estimates, but takes longer to import than these take to fit.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from pm_pipeline.errors import ConvergenceError

Link = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # from the linear predictor to the mean and the variance

MOST_STEPS, SETTLED = 200, 1e-10
BRISK = 0.15  # while each step is shorter than this share of the last, the curvature is good enough to keep
ROWS_AT_ONCE = 2048  # they stay in the processor's cache


def logit(predictor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    chance = expit(predictor)
    return chance, chance * (1 - chance)


def log(predictor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rate = np.exp(predictor)
    return rate, rate


def most_likely(
    link: Link, design: np.ndarray, outcomes: np.ndarray, weights: np.ndarray, penalties: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The estimates that maximise the weighted log-likelihood, less half of each one's square times its penalty."""
    estimates, predictor, curvature, last = start, design @ start, None, np.inf
    for _ in range(MOST_STEPS):
        mean, variance = link(predictor)
        slope = (weights * (outcomes - mean)) @ design - penalties * estimates
        if curvature is None or np.abs(np.linalg.solve(curvature, slope)).max() > BRISK * last:
            curvature = _weighted_squares(design, weights * variance) + np.diag(penalties)
        step = np.linalg.solve(curvature, slope)
        last, change = np.abs(step).max(), design @ step
        # Neither link's variance grows faster than exp, so a step that is cut to this share cannot overshoot.
        share = np.log1p(largest) / largest if (largest := np.abs(change).max()) else 1
        estimates, predictor = estimates + share * step, predictor + share * change
        if last < SETTLED:
            return estimates
    raise ConvergenceError("A regression behind xG or the in-play model did not converge: please report it.")


def _weighted_squares(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total, roots = np.zeros((design.shape[1],) * 2), np.sqrt(weights)[:, None]
    for first in range(0, len(design), ROWS_AT_ONCE):
        rows = design[first : first + ROWS_AT_ONCE] * roots[first : first + ROWS_AT_ONCE]
        total += rows.T @ rows
    return total
