"""The matrix Xᵀ W X, never formed: its factors, laid out for the compiled loops."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.indices import largest, ranges
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.simd import aligned_zeros


class Layout(NamedTuple):
    """What all the problems share: the entries of the design's steps, match by match.

    Numbers that index are unsigned, which spares the compiled code a check on each.
    """

    matches: np.ndarray  # each one's place in the design
    parameters: np.ndarray  # likewise
    starts: np.ndarray  # each match's first entry, and then the number of entries
    changes: np.ndarray  # each match's first entry after kick-off
    lengths: np.ndarray  # by match, the weight of all its stints
    columns: np.ndarray
    values: np.ndarray
    remaining: np.ndarray  # by entry, the weight of its stint and of the match's later ones


class Gram(NamedTuple):
    """For one thread, and one problem in each lane."""

    layout: Layout
    match_weights: np.ndarray  # by match and lane
    sums: np.ndarray  # scratch space, by entry of one match


def lay_out(design: Design, stint_weights: np.ndarray, competitions: np.ndarray, fixed: int) -> Layout:
    """The last `fixed` parameters stay last.

    A competition's matches and players lie together, and so stay in cache. Within it, matches with as many entries
    follow each other, so that the processor foresees where each loop ends.
    """
    pointers, width = design.steps.indptr, design.steps.shape[1]
    firsts, at_kick_off, in_all = (
        pointers[design.starts[:-1]],
        np.diff(pointers)[design.starts[:-1]],
        np.diff(pointers[design.starts]),
    )
    matches = np.lexsort((at_kick_off, in_all - at_kick_off, competitions))
    starts, entries = np.append(0, in_all[matches].cumsum()), ranges(firsts[matches], in_all[matches])
    columns = design.steps.indices[entries]
    last_use = largest(np.append(columns, width - 1), np.arange(len(columns) + 1))
    parameters = np.append(np.argsort(last_use[: width - fixed], kind="stable"), np.arange(width - fixed, width))
    remaining = design.to_the_end(stint_weights[:, None])[:, 0]
    return Layout(
        matches,
        parameters,
        starts.astype(np.uint64),
        (starts[:-1] + at_kick_off[matches]).astype(np.uint64),
        remaining[design.starts[matches]],
        np.argsort(parameters).astype(np.uint32)[columns],
        design.steps.data[entries],
        remaining.repeat(np.diff(pointers))[entries],
    )


def weigh(layout: Layout, match_weights: np.ndarray) -> Gram:
    weights = aligned_zeros(len(layout.matches))
    weights[:] = match_weights[layout.matches]
    return Gram(layout, weights, aligned_zeros(int(np.diff(layout.starts).max(initial=0))))
