"""The solver's inner loops, compiled. Each works on four problems at once, which share every pass over X."""

import numpy as np
from numba import njit

from pm_pipeline.compiled import compiled
from pm_pipeline.ratings.ridge.gram import Gram, Rows
from pm_pipeline.ratings.ridge.simd import LANES, Lanes, aligned_zeros, every_lane, load, store


@njit(inline="always")
def _gather(matrix: Rows, row: int, vector: np.ndarray) -> Lanes:
    total = every_lane(0.0)
    for entry in range(matrix.pointers[row], matrix.pointers[row + 1]):
        total = total + every_lane(matrix.values[entry]) * load(vector, matrix.columns[entry])
    return total


@njit(inline="always")
def _scatter(matrix: Rows, row: int, vector: np.ndarray, amount: Lanes) -> None:
    for entry in range(matrix.pointers[row], matrix.pointers[row + 1]):
        at = matrix.columns[entry]
        store(vector, at, load(vector, at) + every_lane(matrix.values[entry]) * amount)


@compiled
def multiply(gram: Gram, vector: np.ndarray, product: np.ndarray) -> None:
    """Xᵀ W X v, one match at a time: down its stints for X v, and back up for the transpose."""
    steps, sums, starts, stint_weights = gram.layout.steps, gram.sums, gram.layout.starts, gram.layout.stint_weights
    product.fill(0.0)
    for match in range(len(starts) - 1):
        first, count = starts[match], starts[match + 1] - starts[match]
        total = every_lane(0.0)
        for stint in range(count):
            total = total + _gather(steps, first + stint, vector)
            store(sums, stint, total * every_lane(stint_weights[first + stint]))
        total, weights = every_lane(0.0), load(gram.match_weights, match)
        for stint in range(count - 1, -1, -1):
            total = total + weights * load(sums, stint)
            _scatter(steps, first + stint, product, total)


@compiled
def diagonal(gram: Gram) -> np.ndarray:
    """Of Xᵀ W X. A step that changes a value's square changes it for the rest of the match."""
    steps, starts, stint_weights = gram.layout.steps, gram.layout.starts, gram.layout.stint_weights
    squares, current = aligned_zeros(gram.layout.width), np.zeros(gram.layout.width)
    for match in range(len(starts) - 1):
        left, weights = stint_weights[starts[match] : starts[match + 1]].sum(), load(gram.match_weights, match)
        for stint in range(starts[match], starts[match + 1]):
            for entry in range(steps.pointers[stint], steps.pointers[stint + 1]):
                at, change = steps.columns[entry], steps.values[entry]
                store(squares, at, load(squares, at) + weights * every_lane(left * change * (2 * current[at] + change)))
                current[at] += change
            left -= stint_weights[stint]
        for entry in range(steps.pointers[starts[match]], steps.pointers[starts[match + 1]]):
            current[steps.columns[entry]] = 0.0
    return squares


@compiled
def dot(a: np.ndarray, b: np.ndarray, size: int) -> np.ndarray:
    total, result = every_lane(0.0), np.empty(LANES)
    for row in range(size):
        total = total + load(a, row) * load(b, row)
    store(result, 0, total)
    return result


@compiled
def combine(target: np.ndarray, keep: np.ndarray, source: np.ndarray, add: np.ndarray, size: int) -> None:
    """target = keep × target + add × source, with a factor for each lane."""
    kept, added = load(keep, 0), load(add, 0)
    for row in range(size):
        store(target, row, kept * load(target, row) + added * load(source, row))


@compiled
def advance(
    solution: np.ndarray, direction: np.ndarray, z: np.ndarray, alpha: np.ndarray, beta: np.ndarray, zeta: np.ndarray
) -> None:
    """x = x + α p, and then p = β p + ζ z."""
    alphas, betas, zetas = load(alpha, 0), load(beta, 0), load(zeta, 0)
    for row in range(len(solution)):
        along = load(direction, row)
        store(solution, row, load(solution, row) + alphas * along)
        store(direction, row, betas * along + zetas * load(z, row))


@compiled
def eliminate(product: np.ndarray, gain: np.ndarray, direction: np.ndarray, penalty: np.ndarray) -> None:
    """Add the penalty to the product, and take out what the fixed terms, which come last, would absorb."""
    size, fixed, penalties = gain.shape[0], gain.shape[1], load(penalty, 0)
    for row in range(size):
        total = load(product, row) + penalties * load(direction, row)
        for term in range(fixed):
            total = total - load(gain, row * fixed + term) * load(product, size + term)
        store(product, row, total)
