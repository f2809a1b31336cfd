"""The one solver behind the paper's ratings: weighted ridge regression by conjugate gradients.

It solves (Xᵀ W X + Λ) θ = b for many weightings, right-hand sides and penalties at once.
The last few parameters are *fixed*: they have penalties of their own, and are eliminated exactly.
The others share one penalty λ, so a whole path of them costs little more than its smallest.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.ridge import kernels
from pm_pipeline.ratings.ridge.conjugate_gradients import conjugate_gradients
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.gram import Gram, Layout, lay_out, weigh
from pm_pipeline.ratings.ridge.simd import LANES, aligned_zeros

EXACT, ROUGH = 1e-8, 1e-5  # bounds on the length of the error in θ, for ratings and for searches
ROUNDING = 1e-13  # a residual this far below the right-hand side cannot be improved


class Elimination(NamedTuple):
    """Of the fixed terms, with the matrix split as [[A, B], [Bᵀ, M]]."""

    inverse: np.ndarray  # M⁻¹, by lane
    gain: np.ndarray  # B M⁻¹, by parameter, term and lane


@dataclass(frozen=True)
class Ridge:
    design: Design
    stint_weights: np.ndarray
    match_weights: np.ndarray  # by match and problem, or one column that all problems share
    fixed_penalties: np.ndarray
    competitions: np.ndarray  # by match

    def __post_init__(self) -> None:
        """The compiled loops check no bounds."""
        starts = self.design.starts
        if (len(self.stint_weights), len(self.match_weights)) != (starts[-1], len(starts) - 1):
            raise ValueError("A ridge needs one weight for each stint and one for each match.")

    @cached_property
    def weights(self) -> np.ndarray:
        return self.stint_weights[:, None] * np.repeat(self.match_weights, np.diff(self.design.starts), axis=0)

    @property
    def size(self) -> int:
        return self.design.steps.shape[1]

    def fit(self, targets: np.ndarray, penalties: np.ndarray, tolerance: float = EXACT) -> np.ndarray:
        """θ by penalty, parameter and problem, for targets by stint and problem."""
        return self.solve(self.design.transposed_times(self.weights * targets), penalties, tolerance)

    def solve(self, right_sides: np.ndarray, penalties: np.ndarray, tolerance: float = EXACT) -> np.ndarray:
        """`penalties` is by step of the path and problem, or has one column for all."""
        size, count = right_sides.shape
        if size != self.size:
            raise ValueError(f"A right-hand side needs {self.size} entries, not {size}.")
        penalties = np.broadcast_to(penalties, (len(penalties), count)).astype(float)
        layout, shared = self._layout, self._shared

        def solve_lanes(first: int) -> np.ndarray:
            lanes = np.arange(first, first + LANES).clip(max=count - 1)
            gram = weigh(layout, self.match_weights[:, 0 * lanes if shared else lanes])
            right, path = right_sides.take(layout.parameters, axis=0).take(lanes, axis=1), penalties.take(lanes, axis=1)
            found = self._solve_lanes(gram, shared or self._elimination(gram), right, path, tolerance)
            return found.take(np.argsort(layout.parameters), axis=1)

        return np.concatenate(in_threads(solve_lanes, range(0, count, LANES)), axis=2)[..., :count]

    def imbalance(self, targets: np.ndarray, parameters: np.ndarray, penalty: float) -> float:
        """The largest error in one problem's normal equations, computed apart from the compiled loops."""
        penalties = np.append(np.full(self.size - len(self.fixed_penalties), penalty), self.fixed_penalties)
        gradient = self.design.transposed_times(self.weights * (targets - self.design.times(parameters)))
        return float(np.abs(gradient - penalties[:, None] * parameters).max())

    def _solve_lanes(
        self, gram: Gram, elimination: Elimination, right: np.ndarray, penalties: np.ndarray, tolerance: float
    ) -> np.ndarray:
        inverse, gain = elimination
        fixed = right[len(gain) :].copy()
        # The matrix is at least λ in every direction, so the error is at most the residual over λ.
        # The floor is taken before the fixed terms go: if they explain everything, only rounding is left.
        goal = np.maximum(tolerance * penalties, ROUNDING * np.linalg.norm(right, axis=0))
        kernels.eliminate(right, gain, right, *np.zeros((2, LANES)))
        free = conjugate_gradients(gram, gain, right, penalties, goal, self._scaling(gram, penalties))
        absorbed = np.einsum("pil,itl->ptl", free, gain)
        return np.concatenate([free, np.einsum("lij,jl->il", inverse, fixed) - absorbed], axis=1)

    def _scaling(self, gram: Gram, penalties: np.ndarray) -> np.ndarray | None:
        """Evening out the columns halves the iterations, as a league's column outweighs a player's a hundredfold.

        A path of penalties would lose its shared Krylov space.
        """
        if len(penalties) > 1:
            return None
        kernels.diagonal(gram, diagonal := aligned_zeros(self.size), np.zeros(self.size))
        diagonal += penalties
        return 1 / np.where(diagonal > 0, diagonal, 1)

    @cached_property
    def _layout(self) -> Layout:
        return lay_out(self.design, self.stint_weights, self.competitions, len(self.fixed_penalties))

    @cached_property
    def _shared(self) -> Elimination | None:
        """Problems with the same weights differ only in their right-hand sides."""
        if self.match_weights.shape[1] > 1:
            return None
        return self._elimination(weigh(self._layout, self.match_weights.repeat(LANES, axis=1)))

    def _elimination(self, gram: Gram) -> Elimination:
        count = len(self.fixed_penalties)
        free, columns = self.size - count, aligned_zeros(count, self.size)
        for term in range(count):
            unit = aligned_zeros(self.size)
            unit[free + term] = 1
            kernels.multiply(gram, unit, columns[term])
        by_lane = np.ascontiguousarray(columns.T)
        inverse = np.linalg.pinv(by_lane[:, free:] + np.diag(self.fixed_penalties), hermitian=True)
        gain = aligned_zeros(free, count)
        gain[:] = (by_lane[:, :free] @ inverse).transpose(1, 2, 0)
        return Elimination(inverse, gain)
