"""The matrix Xᵀ W X, never formed: its factors, laid out for the compiled loops."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pm_pipeline.indices import ranges
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.simd import aligned_zeros


class Rows(NamedTuple):
    """A matrix in compressed sparse rows."""

    pointers: np.ndarray
    columns: np.ndarray
    values: np.ndarray


class Layout(NamedTuple):
    """What all the problems share. Matches run competition by competition, so that their players stay in cache."""

    order: np.ndarray  # each match's place in the design
    starts: np.ndarray
    steps: Rows
    stint_weights: np.ndarray
    width: int  # of X


class Gram(NamedTuple):
    """For one thread, and one problem in each lane."""

    layout: Layout
    match_weights: np.ndarray  # by match and lane
    sums: np.ndarray  # scratch space, by stint of one match


def lay_out(design: Design, stint_weights: np.ndarray, competitions: np.ndarray) -> Layout:
    order = np.argsort(competitions, kind="stable")
    lengths = np.diff(design.starts)[order]
    starts, stints = np.append(0, lengths.cumsum()), ranges(design.starts[order], lengths)
    return Layout(order, starts, _rows(design.steps[stints]), stint_weights[stints], design.steps.shape[1])


def weigh(layout: Layout, match_weights: np.ndarray) -> Gram:
    weights = np.ascontiguousarray(match_weights[layout.order], dtype=float)
    return Gram(layout, weights, aligned_zeros(np.diff(layout.starts).max(initial=0)))


def _rows(matrix: sparse.csr_array) -> Rows:
    """Unsigned, which spares the compiled code a check on every index."""
    return Rows(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data)
