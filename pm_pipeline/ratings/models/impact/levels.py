"""The Kalman filter: what is believed of every club, and of the terms that all matches share.

The shared terms g are the signs' weights, home advantage, dismissals and the leagues' levels. They have a full
covariance. A club's level is m + B g + e, where the errors e are taken to be independent once g is known. That keeps
the doubt that a league's clubs share, and a match costs the same however many clubs there are.
"""

from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import inner


class Levels(NamedTuple):
    shared: np.ndarray  # g
    covariance: np.ndarray
    offsets: np.ndarray  # m, by club
    loadings: np.ndarray  # B, by club and shared term
    variances: np.ndarray  # of e
    row: np.ndarray  # scratch space: how the thing in hand depends on each shared term
    across: np.ndarray  # scratch space: its covariance with each

    @classmethod
    def of(cls, shared: np.ndarray, covariance: np.ndarray, clubs: int) -> "Levels":
        """Before any club is known."""
        loadings, scratch = np.zeros((clubs, len(shared))), np.zeros((2, len(shared)))
        return cls(shared, covariance, np.zeros(clubs), loadings, np.zeros(clubs), *scratch)


@inner
def dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for at in range(len(first)):
        total += first[at] * second[at]
    return total


@inner
def level_of(levels: Levels, club: int) -> float:
    return levels.offsets[club] + dot(levels.loadings[club], levels.shared)


@inner
def expect(levels: Levels, terms: np.ndarray, home: int, away: int) -> tuple[float, float]:
    """The mean and variance of terms · g plus the home club's level less the away club's."""
    for term in range(len(terms)):
        levels.row[term] = terms[term] + levels.loadings[home, term] - levels.loadings[away, term]
    mean = dot(levels.row, levels.shared) + levels.offsets[home] - levels.offsets[away]
    return mean, _variance_of_row(levels) + levels.variances[home] + levels.variances[away]


@inner
def observe(levels: Levels, terms: np.ndarray, home: int, away: int, margin: float, noise: float) -> None:
    """Learn from a margin, which is what `expect` describes plus noise of that variance."""
    mean, variance = expect(levels, terms, home, away)
    _learn_from_row(levels, margin - mean, variance + noise)
    unexplained = margin - levels.offsets[home] + levels.offsets[away]
    given_shared = levels.variances[home] + levels.variances[away] + noise
    for club, sign in ((home, 1), (away, -1)):
        gain = levels.variances[club] / given_shared
        levels.offsets[club] += sign * gain * unexplained
        levels.variances[club] *= 1 - gain
        for term in range(len(terms)):
            levels.loadings[club, term] -= sign * gain * levels.row[term]


@inner
def observe_term(levels: Levels, term: int, value: float, noise: float) -> None:
    """Learn from a value of one shared term."""
    for each in range(len(levels.row)):
        levels.row[each] = each == term
    _learn_from_row(levels, value - levels.shared[term], _variance_of_row(levels) + noise)


@inner
def revert(levels: Levels, club: int, kept: float, shock: float) -> None:
    """Keep a share of a club's level, and add a shock of that deviation."""
    levels.offsets[club] *= kept
    levels.variances[club] = kept**2 * levels.variances[club] + shock**2
    for term in range(len(levels.shared)):
        levels.loadings[club, term] *= kept


@inner
def _variance_of_row(levels: Levels) -> float:
    row, across = levels.row, levels.across
    for term in range(len(row)):
        across[term] = 0.0
    for term in range(len(row)):
        weight = row[term]
        if weight:
            covariances = levels.covariance[term]
            for other in range(len(row)):
                across[other] += weight * covariances[other]
    return dot(row, across)


@inner
def _learn_from_row(levels: Levels, surprise: float, variance: float) -> None:
    across, precision = levels.across, 1 / variance
    for term in range(len(across)):
        own = across[term]
        if own:
            levels.shared[term] += own * surprise * precision
            covariances = levels.covariance[term]
            for other in range(len(across)):
                covariances[other] -= own * across[other] * precision
