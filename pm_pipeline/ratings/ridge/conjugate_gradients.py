"""Conjugate gradients for a whole path of penalties at once (Jegerlehner 1996, arXiv:hep-lat/9612014).

Adding λ to a matrix leaves its Krylov space as it was. So only the smallest penalty is iterated on,
and each other penalty's residual is a multiple, `zeta`, of that one's.

`alpha` is the step length, `beta` the weight of the last direction in the next, and `z` the preconditioned residual,
as in textbooks. Jegerlehner writes -β for our alpha, and α for our beta.
"""

import numpy as np

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.ratings.ridge import kernels
from pm_pipeline.ratings.ridge.gram import Gram
from pm_pipeline.ratings.ridge.simd import LANES, aligned_zeros

MOST_ITERATIONS = 50_000


def conjugate_gradients(
    gram: Gram, gain: np.ndarray, right: np.ndarray, penalties: np.ndarray, goal: np.ndarray, scaling: np.ndarray | None
) -> np.ndarray:
    """Solutions by penalty, parameter and lane, each with a residual no longer than its `goal`.

    `scaling` is a diagonal preconditioner, for a single penalty only.
    """
    size, ones, smallest = len(gain), np.ones(LANES), penalties.min(axis=0)
    residual, product = aligned_zeros(len(right)), aligned_zeros(len(right))
    residual[:size] = right[:size]
    z = residual if scaling is None else scaling * residual
    solutions = aligned_zeros(len(penalties) * size).reshape(len(penalties), size, LANES)
    direction, *directions = aligned_zeros((len(penalties) + 1) * len(right)).reshape(-1, len(right), LANES)
    for each in (direction, *directions):
        each[:] = z
    zeta, last_zeta, last_alpha, last_beta = np.ones(penalties.shape), np.ones(penalties.shape), ones, 0 * ones
    norm = kernels.dot(residual, z, size)
    is_open = np.ones(penalties.shape, dtype=bool)
    for _ in range(MOST_ITERATIONS):
        if not np.isfinite(norm).all():
            break
        is_open &= zeta * np.sqrt(norm if scaling is None else kernels.dot(residual, residual, size)) > goal
        if not is_open.any():
            return solutions
        kernels.multiply(gram, direction, product)
        kernels.eliminate(product, gain, direction, smallest)
        is_running = np.asarray(is_open.any(axis=0))
        alpha = _ratio(norm, kernels.dot(direction, product, size), is_running)
        kernels.combine(residual, ones, product, -alpha, size)
        if scaling is not None:
            np.multiply(scaling, residual, out=z)
        last_norm, norm = norm, kernels.dot(residual, z, size)
        beta = _ratio(norm, last_norm, is_running)
        kernels.combine(direction, beta, z, ones, size)
        damping = alpha * last_beta * (last_zeta - zeta) + last_zeta * last_alpha * (1 + (penalties - smallest) * alpha)
        shrink = _ratio(last_zeta * last_alpha, damping, is_open)
        last_zeta, zeta, last_alpha, last_beta = zeta, zeta * shrink, alpha, beta
        alphas, betas = alpha * shrink, beta * shrink**2
        for shift in np.flatnonzero(is_open.any(axis=1)):
            kernels.advance(solutions[shift], directions[shift], z, alphas[shift], betas[shift], zeta[shift])
    raise ConvergenceError("The ridge solver did not converge: raise the smallest of `penalties`.")


def _ratio(above: np.ndarray, below: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros(where.shape), where=where)
