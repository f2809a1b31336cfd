"""Conjugate gradients for a whole path of penalties at once (Jegerlehner 1996, arXiv:hep-lat/9612014).

Adding λ to a matrix leaves its Krylov space as it was. So only the smallest penalty is iterated on,
and each other penalty's residual is a multiple, `zeta`, of that one's.

`alpha` is the step length, `beta` the weight of the last direction in the next, and `z` the preconditioned residual,
as in textbooks. Jegerlehner writes -β for our alpha, and α for our beta.
"""

from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import compiled, inner
from pm_pipeline.errors import ConvergenceError
from pm_pipeline.ratings.ridge.gram import Gram
from pm_pipeline.ratings.ridge.kernels import advance, eliminate, multiply, reduce_residual
from pm_pipeline.ratings.ridge.simd import LANES, Lanes, aligned_zeros, every_lane, load, store

MOST_ITERATIONS = 50_000


class Vectors(NamedTuple):
    """By parameter and lane. The first two are by penalty as well."""

    solutions: np.ndarray
    directions: np.ndarray
    product: np.ndarray
    residual: np.ndarray
    z: np.ndarray
    scaling: np.ndarray


class Numbers(NamedTuple):
    """By penalty and lane. Those of the smallest penalty's own iteration use their first row alone."""

    penalties: np.ndarray
    goal: np.ndarray
    zeta: np.ndarray
    last_zeta: np.ndarray
    alphas: np.ndarray
    betas: np.ndarray
    is_open: np.ndarray
    alpha: np.ndarray
    last_alpha: np.ndarray
    last_beta: np.ndarray
    curvature: np.ndarray
    norm: np.ndarray
    last_norm: np.ndarray
    squared_residual: np.ndarray


def conjugate_gradients(
    gram: Gram, gain: np.ndarray, right: np.ndarray, penalties: np.ndarray, goal: np.ndarray, scaling: np.ndarray | None
) -> np.ndarray:
    """Solutions by penalty, parameter and lane, each with a residual no longer than its `goal`.

    `scaling` is a diagonal preconditioner, for a single penalty only.
    """
    size, order = len(gain), np.argsort(penalties, axis=0, kind="stable")
    residual = aligned_zeros(size)
    residual[:] = right[:size]
    z, scaling = (residual, aligned_zeros(0)) if scaling is None else (aligned_zeros(size), scaling)
    solutions, directions = aligned_zeros(len(penalties), size), aligned_zeros(len(penalties), len(right))
    vectors = Vectors(solutions, directions, aligned_zeros(len(right)), residual, z, scaling)
    given = (np.take_along_axis(each, order, axis=0) for each in (penalties, goal))
    numbers = Numbers(*given, *np.ones((len(Numbers._fields) - 2, *penalties.shape)))
    numbers.last_beta[:] = 0
    if not _iterate(gram, gain, vectors, numbers, MOST_ITERATIONS):
        raise ConvergenceError("The ridge solver did not converge: raise the smallest of `penalties`.")
    is_in_order = (order == np.arange(len(order))[:, None]).all()
    return solutions if is_in_order else np.take_along_axis(solutions, order.argsort(axis=0)[:, None], axis=0)


@compiled
def _iterate(gram: Gram, gain: np.ndarray, v: Vectors, n: Numbers, most_iterations: int) -> bool:
    """Whether it converged. The penalties ascend."""
    zero, shifts = every_lane(0.0), len(n.penalties)
    _step_residual(v, n, zero)
    for shift in range(shifts):
        advance(v.solutions[shift], v.directions[shift], v.z, zero, zero, every_lane(1.0))
    for _ in range(most_iterations):
        needed = 0  # how many of the penalties, from the smallest
        for shift in range(shifts - 1, -1, -1):
            for lane in range(LANES):
                if not np.isfinite(n.norm[0, lane]):
                    return False
                is_unfinished = n.zeta[shift, lane] * np.sqrt(n.squared_residual[0, lane]) > n.goal[shift, lane]
                is_needed = shift + 1 < shifts and n.is_open[shift + 1, lane] > 0  # the smallest drives the rest
                n.is_open[shift, lane] *= is_unfinished or is_needed
                needed = max(needed, (shift + 1) * int(n.is_open[shift, lane]))
        if not needed:
            return True
        multiply(gram, v.directions[0], v.product)
        eliminate(v.product, gain, v.directions[0], n.penalties[0], n.curvature[0])
        for lane in range(LANES):
            n.alpha[0, lane] = n.norm[0, lane] / n.curvature[0, lane] if n.is_open[0, lane] else 0.0
        _step_residual(v, n, load(n.alpha, 0))
        for lane in range(LANES):
            _shift_steps(n, lane)
        for shift in range(needed):
            alphas, betas, zetas = load(n.alphas, shift), load(n.betas, shift), load(n.zeta, shift)
            advance(v.solutions[shift], v.directions[shift], v.z, alphas, betas, zetas)
    return False


@inner
def _step_residual(v: Vectors, n: Numbers, alpha: Lanes) -> None:
    norm, squared_residual = reduce_residual(v.residual, v.product, alpha, v.scaling, v.z)
    store(n.last_norm, 0, load(n.norm, 0))
    store(n.norm, 0, norm)
    store(n.squared_residual, 0, squared_residual)


@inner
def _shift_steps(n: Numbers, lane: int) -> None:
    """Each penalty's alpha, beta and zeta, from those of the smallest."""
    alpha, last_alpha, last_beta = n.alpha[0, lane], n.last_alpha[0, lane], n.last_beta[0, lane]
    beta = n.norm[0, lane] / n.last_norm[0, lane] if n.is_open[0, lane] else 0.0
    for shift in range(len(n.penalties)):
        zeta, last_zeta = n.zeta[shift, lane], n.last_zeta[shift, lane]
        extra = n.penalties[shift, lane] - n.penalties[0, lane]
        damping = alpha * last_beta * (last_zeta - zeta) + last_zeta * last_alpha * (1 + extra * alpha)
        shrink = last_zeta * last_alpha / damping if n.is_open[shift, lane] else 0.0
        n.last_zeta[shift, lane], n.zeta[shift, lane] = zeta, zeta * shrink
        n.alphas[shift, lane], n.betas[shift, lane] = alpha * shrink, beta * shrink**2
    n.last_alpha[0, lane], n.last_beta[0, lane] = alpha, beta
