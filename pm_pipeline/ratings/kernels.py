"""The solver's inner loops, compiled. Each works on four problems at once, which share every pass over X."""

from typing import NamedTuple

import numpy as np
from numba import njit

LANES = 4

compiled = njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")


class Rows(NamedTuple):
    """A matrix in compressed sparse rows."""

    pointers: np.ndarray
    columns: np.ndarray
    values: np.ndarray


class Gram(NamedTuple):
    """The matrix Hᵀ Xᵀ W X H, never formed. A `basis` H without rows stands for the identity."""

    steps: Rows
    starts: np.ndarray
    stint_weights: np.ndarray
    match_weights: np.ndarray  # by match and lane
    basis: Rows
    # Scratch space, by stint of one match and by column of X.
    sums: np.ndarray
    inner: np.ndarray
    outer: np.ndarray


@compiled
def running_sums(values: np.ndarray, starts: np.ndarray, direction: int) -> np.ndarray:
    """Accumulate in place within each match: forwards if `direction` is 1, backwards if it is -1."""
    for match in range(len(starts) - 1):
        first = starts[match] if direction == 1 else starts[match + 1] - 1
        for step in range(1, starts[match + 1] - starts[match]):
            row = first + direction * step
            for column in range(values.shape[1]):
                values[row, column] += values[row - direction, column]
    return values


@njit(inline="always")
def _gather(matrix: Rows, row: int, vector: np.ndarray, a: float, b: float, c: float, d: float) -> tuple[float, ...]:
    for entry in range(matrix.pointers[row], matrix.pointers[row + 1]):
        value, at = matrix.values[entry], matrix.columns[entry]
        a, b = a + value * vector[at, 0], b + value * vector[at, 1]
        c, d = c + value * vector[at, 2], d + value * vector[at, 3]
    return a, b, c, d


@njit(inline="always")
def _scatter(matrix: Rows, row: int, vector: np.ndarray, a: float, b: float, c: float, d: float) -> None:
    for entry in range(matrix.pointers[row], matrix.pointers[row + 1]):
        value, at = matrix.values[entry], matrix.columns[entry]
        vector[at, 0] += value * a
        vector[at, 1] += value * b
        vector[at, 2] += value * c
        vector[at, 3] += value * d


@compiled
def _through_stints(gram: Gram, vector: np.ndarray, product: np.ndarray) -> None:
    """Xᵀ W X v, one match at a time: down its stints for X v, and back up for the transpose."""
    steps, sums, weights = gram.steps, gram.sums, gram.match_weights
    product.fill(0.0)
    for match in range(len(gram.starts) - 1):
        first, count = gram.starts[match], gram.starts[match + 1] - gram.starts[match]
        a = b = c = d = 0.0
        for stint in range(count):
            a, b, c, d = _gather(steps, first + stint, vector, a, b, c, d)
            sums[stint, 0], sums[stint, 1], sums[stint, 2], sums[stint, 3] = a, b, c, d
        a = b = c = d = 0.0
        for stint in range(count - 1, -1, -1):
            weight = gram.stint_weights[first + stint]
            a, b = (a + weight * weights[match, 0] * sums[stint, 0], b + weight * weights[match, 1] * sums[stint, 1])
            c, d = (c + weight * weights[match, 2] * sums[stint, 2], d + weight * weights[match, 3] * sums[stint, 3])
            _scatter(steps, first + stint, product, a, b, c, d)


@compiled
def multiply(gram: Gram, vector: np.ndarray, product: np.ndarray) -> None:
    basis, inner, outer = gram.basis, gram.inner, gram.outer
    if len(basis.pointers) == 1:
        _through_stints(gram, vector, product)
        return
    for row in range(len(inner)):
        inner[row, 0], inner[row, 1], inner[row, 2], inner[row, 3] = _gather(basis, row, vector, 0.0, 0.0, 0.0, 0.0)
    _through_stints(gram, inner, outer)
    product.fill(0.0)
    for row in range(len(outer)):
        _scatter(basis, row, product, outer[row, 0], outer[row, 1], outer[row, 2], outer[row, 3])


@compiled
def dot(a: np.ndarray, b: np.ndarray, size: int) -> np.ndarray:
    w = x = y = z = 0.0
    for row in range(size):
        w, x = w + a[row, 0] * b[row, 0], x + a[row, 1] * b[row, 1]
        y, z = y + a[row, 2] * b[row, 2], z + a[row, 3] * b[row, 3]
    return np.array([w, x, y, z])


@compiled
def combine(target: np.ndarray, keep: np.ndarray, source: np.ndarray, add: np.ndarray, size: int) -> None:
    """target = keep × target + add × source, with a factor for each lane."""
    k0, k1, k2, k3, a0, a1, a2, a3 = keep[0], keep[1], keep[2], keep[3], add[0], add[1], add[2], add[3]
    for row in range(size):
        target[row, 0] = k0 * target[row, 0] + a0 * source[row, 0]
        target[row, 1] = k1 * target[row, 1] + a1 * source[row, 1]
        target[row, 2] = k2 * target[row, 2] + a2 * source[row, 2]
        target[row, 3] = k3 * target[row, 3] + a3 * source[row, 3]


@compiled
def eliminate(product: np.ndarray, gain: np.ndarray, direction: np.ndarray, penalty: np.ndarray) -> None:
    """Add the penalty to the product, and take out what the fixed terms, which come last, would absorb."""
    size, fixed = gain.shape[0], gain.shape[1]
    for row in range(size):
        a, b = penalty[0] * direction[row, 0], penalty[1] * direction[row, 1]
        c, d = penalty[2] * direction[row, 2], penalty[3] * direction[row, 3]
        for term in range(fixed):
            a, b = (a - gain[row, term, 0] * product[size + term, 0], b - gain[row, term, 1] * product[size + term, 1])
            c, d = (c - gain[row, term, 2] * product[size + term, 2], d - gain[row, term, 3] * product[size + term, 3])
        product[row, 0] += a
        product[row, 1] += b
        product[row, 2] += c
        product[row, 3] += d
