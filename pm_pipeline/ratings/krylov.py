"""Conjugate gradients for a whole path of penalties at once (Jegerlehner 1996, arXiv:hep-lat/9612014).

Adding λ to a matrix leaves its Krylov space as it was. So only the smallest penalty is iterated on,
and each other penalty's residual is a multiple, `scale`, of that one's.
"""

import numpy as np

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.ratings import kernels
from pm_pipeline.ratings.gram import Gram
from pm_pipeline.ratings.lanes import LANES, zeros

MOST_ITERATIONS = 50_000


def conjugate_gradients(
    gram: Gram, gain: np.ndarray, right: np.ndarray, penalties: np.ndarray, goal: np.ndarray, scaling: np.ndarray | None
) -> np.ndarray:
    """Solutions by penalty, parameter and lane, each with a residual no longer than its `goal`.

    `scaling` is a diagonal preconditioner, for a single penalty only.
    """
    size, ones, smallest = len(gain), np.ones(LANES), penalties.min(axis=0)
    residual, product = zeros(len(right)), zeros(len(right))
    residual[:size] = right[:size]
    pull = residual if scaling is None else scaling * residual
    solutions = zeros(len(penalties) * size).reshape(len(penalties), size, LANES)
    direction, *directions = zeros((len(penalties) + 1) * len(right)).reshape(-1, len(right), LANES)
    for each in (direction, *directions):
        each[:] = pull
    scale, last_scale, last_step, last_turn = np.ones(penalties.shape), np.ones(penalties.shape), ones, 0 * ones
    norm = kernels.dot(residual, pull, size)
    is_open = np.ones(penalties.shape, dtype=bool)
    for _ in range(MOST_ITERATIONS):
        if not np.isfinite(norm).all():
            break
        is_open &= scale * np.sqrt(norm if scaling is None else kernels.dot(residual, residual, size)) > goal
        if not is_open.any():
            return solutions
        kernels.multiply(gram, direction, product)
        kernels.eliminate(product, gain, direction, smallest)
        is_running = np.asarray(is_open.any(axis=0))
        step = _ratio(norm, kernels.dot(direction, product, size), is_running)
        kernels.combine(residual, ones, product, -step, size)
        if scaling is not None:
            np.multiply(scaling, residual, out=pull)
        last_norm, norm = norm, kernels.dot(residual, pull, size)
        turn = _ratio(norm, last_norm, is_running)
        kernels.combine(direction, turn, pull, ones, size)
        damping = step * last_turn * (last_scale - scale) + last_scale * last_step * (1 + (penalties - smallest) * step)
        shrink = _ratio(last_scale * last_step, damping, is_open)
        last_scale, scale, last_step, last_turn = scale, scale * shrink, step, turn
        steps, turns = step * shrink, turn * shrink**2
        for shift in np.flatnonzero(is_open.any(axis=1)):
            kernels.advance(solutions[shift], directions[shift], pull, steps[shift], turns[shift], scale[shift])
    raise ConvergenceError("The ridge solver did not converge: raise the smallest of `penalties`.")


def _ratio(above: np.ndarray, below: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros(where.shape), where=where)
