"""A design matrix with one row per stint, stored as the change from each stint to the next.

Consecutive stints differ by a player or two, so the changes have a quarter of the entries of the rows.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pm_pipeline.compiled import compiled
from pm_pipeline.indices import ranges


@dataclass(frozen=True)
class Design:
    steps: sparse.csr_array  # a match's first row is whole
    starts: np.ndarray  # each match's first stint, and then the number of stints

    @classmethod
    def of_spells(
        cls, starts: np.ndarray, first: np.ndarray, last: np.ndarray, column: np.ndarray, value: np.ndarray, width: int
    ) -> "Design":
        """Each `value` is added to its `column` from stint `first` to stint `last`."""
        is_start = np.zeros(starts[-1] + 1, dtype=bool)
        is_start[starts] = True
        ends = ~is_start[last + 1]
        entries = (np.append(first, last[ends] + 1), np.append(column, column[ends]))
        steps = sparse.csr_array((np.append(value, -value[ends]).astype(float), entries), shape=(starts[-1], width))
        steps.eliminate_zeros()
        return cls(steps, starts)

    @classmethod
    def of_columns(cls, starts: np.ndarray, *columns: np.ndarray) -> "Design":
        rows = np.column_stack(columns).astype(float)
        steps = np.diff(rows, axis=0, prepend=0)
        steps[starts[:-1]] = rows[starts[:-1]]
        return cls(sparse.csr_array(steps), starts)

    def beside(self, *others: "Design") -> "Design":
        return Design(sparse.hstack([each.steps for each in (self, *others)], format="csr"), self.starts)

    def of_matches(self, matches: slice) -> "Design":
        starts = self.starts[matches.start : matches.stop + 1]
        pointers = self.steps.indptr[starts[0] : starts[-1] + 1]
        entries, shape = slice(pointers[0], pointers[-1]), (len(pointers) - 1, self.steps.shape[1])
        parts = (self.steps.data[entries], self.steps.indices[entries], pointers - pointers[0])
        return Design(sparse.csr_array(parts, shape=shape), starts - starts[0])

    def keeping(self, columns: np.ndarray) -> "Design":
        """`columns` is in ascending order, and holds every column that has an entry."""
        renumbered = np.zeros(self.steps.shape[1], dtype=self.steps.indices.dtype)
        renumbered[columns] = np.arange(len(columns))
        parts = (self.steps.data, renumbered[self.steps.indices], self.steps.indptr)
        return Design(sparse.csr_array(parts, shape=(self.steps.shape[0], len(columns))), self.starts)

    def is_used(self) -> np.ndarray:
        return np.bincount(self.steps.indices, minlength=self.steps.shape[1]) > 0

    def at_kick_off(self) -> sparse.csr_array:
        return self.steps[self.starts[:-1]]

    def rows(self) -> sparse.csr_array:
        """X itself."""
        firsts = np.repeat(self.starts[:-1], np.diff(self.starts))
        counts = np.arange(len(firsts)) - firsts + 1
        running_sum = (np.ones(counts.sum()), ranges(firsts, counts), np.append(0, counts.cumsum()))
        return sparse.csr_array(running_sum, shape=(len(firsts), len(firsts))) @ self.steps

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        """X b, for each column of `coefficients`."""
        return _running_sums(np.ascontiguousarray(self.steps @ coefficients), self.starts, 1)

    def transposed_times(self, values: np.ndarray) -> np.ndarray:
        """Xᵀ v, for each column of `values`."""
        return self.steps.T @ self.to_the_end(values)

    def to_the_end(self, values: np.ndarray) -> np.ndarray:
        """By stint and column: the sum of the `values` from that stint to the end of its match."""
        return _running_sums(np.array(values, dtype=float, order="C"), self.starts, -1)


@compiled
def _running_sums(values: np.ndarray, starts: np.ndarray, direction: int) -> np.ndarray:
    """Accumulate in place within each match: forwards if `direction` is 1, backwards if it is -1."""
    for match in range(len(starts) - 1):
        first = starts[match] if direction == 1 else starts[match + 1] - 1
        for step in range(1, starts[match + 1] - starts[match]):
            row = first + direction * step
            for column in range(values.shape[1]):
                values[row, column] += values[row - direction, column]
    return values
