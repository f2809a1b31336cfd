"""The solver's inner loops, compiled. Each works on a problem in every lane, and these share each pass over X."""

import numpy as np

from pm_pipeline.compiled import compiled, inner
from pm_pipeline.ratings.ridge.gram import Gram
from pm_pipeline.ratings.ridge.simd import Lanes, every_lane, load, store


@compiled
def multiply(gram: Gram, vector: np.ndarray, product: np.ndarray) -> None:
    """Xᵀ W X v, one match at a time. Each entry gets the weighted sum of X v from its own stint to the match's end."""
    layout, sums = gram.layout, gram.sums
    columns, values, remaining = layout.columns, layout.values, layout.remaining
    for row in range(len(product)):
        store(product, row, every_lane(0.0))
    for match in range(len(layout.changes)):
        first, change, stop = layout.starts[match], layout.changes[match], layout.starts[match + 1]
        now = every_lane(0.0)  # X v in the current stint
        for entry in range(first, change):
            now = now + every_lane(values[entry]) * load(vector, columns[entry])
        whole = every_lane(layout.lengths[match]) * now  # its weighted sum, if nothing more were to change
        for entry in range(change, stop):
            step, left = every_lane(values[entry]) * load(vector, columns[entry]), every_lane(remaining[entry])
            store(sums, entry - change, whole - left * now)  # what is already past
            now, whole = now + step, whole + left * step
        weights = load(gram.match_weights, match)
        for entry in range(change, stop):
            to_come, at = weights * (whole - load(sums, entry - change)), columns[entry]
            store(product, at, load(product, at) + every_lane(values[entry]) * to_come)
        whole = weights * whole
        for entry in range(first, change):
            at = columns[entry]
            store(product, at, load(product, at) + every_lane(values[entry]) * whole)


@compiled
def diagonal(gram: Gram, squares: np.ndarray, current: np.ndarray) -> None:
    """Of Xᵀ W X, into `squares`. Both arrays start as zeros, by column."""
    layout = gram.layout
    for match in range(len(layout.changes)):
        weights, entries = load(gram.match_weights, match), range(layout.starts[match], layout.starts[match + 1])
        for entry in entries:
            at, step = layout.columns[entry], layout.values[entry]
            grown = layout.remaining[entry] * step * (2 * current[at] + step)
            store(squares, at, load(squares, at) + weights * every_lane(grown))
            current[at] += step
        for entry in entries:
            current[layout.columns[entry]] = 0.0


@compiled
def eliminate(
    product: np.ndarray, gain: np.ndarray, direction: np.ndarray, penalty: np.ndarray, dot: np.ndarray
) -> None:
    """Add the penalty to the product, and take out what the fixed terms, which come last, would absorb.

    What is left, times the direction, goes into `dot`.
    """
    size, fixed, penalties, along = gain.shape[0], gain.shape[1], load(penalty, 0), every_lane(0.0)
    for row in range(size):
        total = load(product, row) + penalties * load(direction, row)
        for term in range(fixed):
            total = total - load(gain, row * fixed + term) * load(product, size + term)
        store(product, row, total)
        along = along + total * load(direction, row)
    store(dot, 0, along)


@inner
def reduce_residual(
    residual: np.ndarray, product: np.ndarray, alpha: Lanes, scaling: np.ndarray, z: np.ndarray
) -> tuple[Lanes, Lanes]:
    """r = r - α A p, and z = r scaled. It returns r · z and r · r."""
    scaled, plain = every_lane(0.0), every_lane(0.0)
    for row in range(len(residual)):
        left = load(residual, row) - alpha * load(product, row)
        store(residual, row, left)
        own = left * load(scaling, row) if len(scaling) else left
        store(z, row, own)
        scaled, plain = scaled + left * own, plain + left * left
    return scaled, plain


@inner
def advance(solution: np.ndarray, direction: np.ndarray, z: np.ndarray, alpha: Lanes, beta: Lanes, zeta: Lanes) -> None:
    """x = x + α p, and then p = β p + ζ z."""
    for row in range(len(solution)):
        along = load(direction, row)
        store(solution, row, load(solution, row) + alpha * along)
        store(direction, row, beta * along + zeta * load(z, row))
