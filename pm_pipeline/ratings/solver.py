"""The one solver behind every rating: weighted ridge regression by conjugate gradients.

It solves (Hᵀ Xᵀ W X H + Λ) θ = b for many weightings, right-hand sides and penalties at once.
The last few parameters are *fixed*: they have penalties of their own, and are eliminated exactly.
The others share one penalty λ, so every λ has the same Krylov space, and a whole path costs
little more than its smallest penalty (Jegerlehner 1996, arXiv:hep-lat/9612014).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings import kernels
from pm_pipeline.ratings.design import Design
from pm_pipeline.ratings.kernels import LANES, Gram, Rows

EXACT, ROUGH = 1e-8, 1e-5  # bounds on the length of the error in θ, for ratings and for searches
ROUNDING = 1e-13  # a residual this far below the right-hand side cannot be improved
MOST_ITERATIONS = 50_000


@dataclass(frozen=True)
class Ridge:
    design: Design
    stint_weights: np.ndarray
    match_weights: np.ndarray  # by match and problem, or one column that all problems share
    fixed_penalties: np.ndarray
    basis: sparse.csr_array | None = None  # H, from parameters to the design's columns

    @cached_property
    def weights(self) -> np.ndarray:
        return self.stint_weights[:, None] * np.repeat(self.match_weights, np.diff(self.design.starts), axis=0)

    @property
    def size(self) -> int:
        return (self.design.steps if self.basis is None else self.basis).shape[1]

    def project(self, values: np.ndarray) -> np.ndarray:
        """Hᵀ Xᵀ v, for values by stint and problem."""
        projected = self.design.transposed_times(values)
        return projected if self.basis is None else self.basis.T @ projected

    def predict(self, parameters: np.ndarray) -> np.ndarray:
        return self.design.times(parameters if self.basis is None else self.basis @ parameters)

    def fit(self, targets: np.ndarray, penalties: np.ndarray, tolerance: float = EXACT) -> np.ndarray:
        """θ by penalty, parameter and problem, for targets by stint and problem."""
        return self.solve(self.project(self.weights * targets), penalties, tolerance)

    def solve(self, right_sides: np.ndarray, penalties: np.ndarray, tolerance: float = EXACT) -> np.ndarray:
        """`penalties` is by step of the path and problem, or has one column for all."""
        count = right_sides.shape[1]
        penalties = np.broadcast_to(penalties, (len(penalties), count)).astype(float)

        def solve_lanes(first: int) -> np.ndarray:
            lanes = np.arange(first, first + LANES).clip(max=count - 1)
            return self._solve_lanes(lanes, np.ascontiguousarray(right_sides[:, lanes]), penalties[:, lanes], tolerance)

        return np.concatenate(in_threads(solve_lanes, range(0, count, LANES)), axis=2)[..., :count]

    def imbalance(self, targets: np.ndarray, parameters: np.ndarray, penalty: float) -> float:
        """The largest error in one problem's normal equations, computed apart from the compiled loops."""
        penalties = np.append(np.full(self.size - len(self.fixed_penalties), penalty), self.fixed_penalties)
        pull = self.project(self.weights * (targets - self.predict(parameters)))
        return float(np.abs(pull - penalties[:, None] * parameters).max())

    def _solve_lanes(self, lanes: np.ndarray, right: np.ndarray, penalties: np.ndarray, tolerance: float) -> np.ndarray:
        is_shared = self.match_weights.shape[1] == 1
        gram = self._gram(lanes * (not is_shared))
        inverse, gain = self._shared_elimination if is_shared else self._elimination(gram)
        fixed = right[len(gain) :].copy()
        kernels.eliminate(right, gain, right, np.zeros(LANES))
        free = _conjugate_gradients(gram, gain, right, penalties, tolerance)
        absorbed = np.stack([free[..., lane] @ gain[..., lane] for lane in range(LANES)], axis=2)
        return np.concatenate([free, np.einsum("lij,jl->il", inverse, fixed) - absorbed], axis=1)

    def _gram(self, lanes: np.ndarray) -> Gram:
        starts, width = self.design.starts, self.design.steps.shape[1]
        weights = np.ascontiguousarray(self.match_weights[:, lanes], dtype=float)
        scratch = (np.empty((rows, LANES)) for rows in (np.diff(starts).max(initial=0), width, width))
        return Gram(self._rows[0], starts, np.array(self.stint_weights), weights, self._rows[1], *scratch)

    @cached_property
    def _rows(self) -> list[Rows]:
        """Unsigned, which spares the compiled code a check on every index."""
        matrices = (self.design.steps, sparse.csr_array((0, 0)) if self.basis is None else self.basis)
        return [Rows(each.indptr.astype(np.uint32), each.indices.astype(np.uint32), each.data) for each in matrices]

    @cached_property
    def _shared_elimination(self) -> tuple[np.ndarray, np.ndarray]:
        return self._elimination(self._gram(np.zeros(LANES, dtype=int)))

    def _elimination(self, gram: Gram) -> tuple[np.ndarray, np.ndarray]:
        """With the matrix split as [[A, B], [Bᵀ, M]]: M⁻¹ by lane, and B M⁻¹ by parameter, term and lane."""
        count = len(self.fixed_penalties)
        free, columns = self.size - count, np.empty((count, self.size, LANES))
        for term in range(count):
            unit = np.zeros((self.size, LANES))
            unit[free + term] = 1
            kernels.multiply(gram, unit, columns[term])
        by_lane = np.ascontiguousarray(columns.T)
        inverse = np.linalg.pinv(by_lane[:, free:] + np.diag(self.fixed_penalties), hermitian=True)
        return inverse, np.ascontiguousarray((by_lane[:, :free] @ inverse).transpose(1, 2, 0))


def _conjugate_gradients(
    gram: Gram, gain: np.ndarray, residual: np.ndarray, penalties: np.ndarray, tolerance: float
) -> np.ndarray:
    """Iterate on the smallest penalty. Each other penalty's residual is a multiple, `scale`, of its residual."""
    size, ones = len(gain), np.ones(LANES)
    smallest = penalties.min(axis=0)
    residual[size:] = 0
    direction, product = residual.copy(), np.empty_like(residual)
    solutions, directions = np.zeros((len(penalties), size, LANES)), np.stack([residual] * len(penalties))
    scale, last_scale, last_step, last_turn = (np.ones(penalties.shape), np.ones(penalties.shape), ones, 0 * ones)
    norm = kernels.dot(residual, residual, size)
    # The matrix is at least λ in every direction, so the error is at most the residual over λ.
    goal = np.maximum(tolerance * penalties, ROUNDING * np.sqrt(norm))
    is_open = np.ones(penalties.shape, dtype=bool)
    for _ in range(MOST_ITERATIONS):
        if not np.isfinite(norm).all():
            break
        is_open &= scale * np.sqrt(norm) > goal
        if not is_open.any():
            return solutions
        kernels.multiply(gram, direction, product)
        kernels.eliminate(product, gain, direction, smallest)
        is_running = is_open.sum(axis=0) > 0
        step = _ratio(norm, kernels.dot(direction, product, size), is_running)
        kernels.combine(residual, ones, product, -step, size)
        last_norm, norm = norm, kernels.dot(residual, residual, size)
        turn = _ratio(norm, last_norm, is_running)
        kernels.combine(direction, turn, residual, ones, size)
        damping = step * last_turn * (last_scale - scale) + last_scale * last_step * (1 + (penalties - smallest) * step)
        shrink = _ratio(last_scale * last_step, damping, is_open)
        last_scale, scale, last_step, last_turn = scale, scale * shrink, step, turn
        steps, turns = step * shrink, turn * shrink**2
        for shift in np.flatnonzero(is_open.any(axis=1)):
            kernels.combine(solutions[shift], ones, directions[shift], steps[shift], size)
            kernels.combine(directions[shift], turns[shift], residual, scale[shift], size)
    raise ConvergenceError("The ridge solver did not converge: raise the smallest of `penalties`.")


def _ratio(above: np.ndarray, below: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros(where.shape), where=where)
