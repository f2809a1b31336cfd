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

    def errors(self, precisions: np.ndarray) -> np.ndarray:
        """Standard errors of the first parameters, whose entries on the diagonal of A are `precisions`.

        Given all the others, a parameter's variance is known exactly, and it is most of the whole.
        Only the rest is left to the draws, which makes a few hundred of them enough (Rao-Blackwell).
        """
        given_others = self.parameters[: len(precisions)] - self.right_sides[: len(precisions)] / precisions[:, None]
        return np.sqrt(1 / precisions + (given_others**2).mean(axis=1))


def draw(ridge: Ridge, penalty: float, count: int) -> Draws:
    rng, fixed = np.random.default_rng(0), ridge.fixed_penalties
    prior = np.sqrt(np.append(np.full(ridge.size - len(fixed), penalty), fixed))[:, None]
    right_sides = np.hstack(
        [
            ridge.design.transposed_times(
                np.sqrt(ridge.weights) * rng.standard_normal((len(ridge.weights), size), dtype=np.float32)
            )
            + prior * rng.standard_normal((ridge.size, size))
            for size in np.diff([*range(0, count, BATCH), count])
        ]
    )
    return Draws(ridge.solve(right_sides, np.array([[penalty]]), TOLERANCE / np.sqrt(penalty))[0], right_sides)
