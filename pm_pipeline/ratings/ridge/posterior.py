"""Posterior errors without inverting anything: solving for noise of covariance A gives draws of covariance A⁻¹."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.ratings.ridge.solver import Ridge

BATCH = 32
TOLERANCE = 0.01  # in prior spreads, over all the parameters together


class Draws(NamedTuple):
    """By parameter and draw, around the estimates. The ridge's weights must be precisions."""

    parameters: np.ndarray
    right_sides: np.ndarray

    def errors(self, ratings: np.ndarray, own_factor: np.ndarray | float, own_precision: np.ndarray) -> np.ndarray:
        """Standard errors from draws of `ratings`, each of which holds `own_factor` times its own parameter.

        Given all the others, that parameter's variance is known exactly, and it is most of the whole.
        Only the rest is left to the draws, which makes a few hundred of them enough (Rao-Blackwell).
        """
        given_others = ratings - (own_factor / own_precision)[:, None] * self.right_sides[: len(ratings)]
        return np.sqrt(own_factor**2 / own_precision + (given_others**2).mean(axis=1))


def draw(ridge: Ridge, penalty: float, count: int) -> Draws:
    rng, fixed = np.random.default_rng(0), ridge.fixed_penalties
    prior = np.sqrt(np.append(np.full(ridge.size - len(fixed), penalty), fixed))[:, None]
    right_sides = np.hstack(
        [
            ridge.project(np.sqrt(ridge.weights) * rng.standard_normal((len(ridge.weights), size), dtype=np.float32))
            + prior * rng.standard_normal((ridge.size, size))
            for size in np.diff([*range(0, count, BATCH), count])
        ]
    )
    return Draws(ridge.solve(right_sides, np.array([[penalty]]), TOLERANCE / np.sqrt(penalty))[0], right_sides)
