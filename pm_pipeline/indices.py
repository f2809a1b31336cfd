"""Arithmetic on arrays of row numbers."""

import numpy as np


def ranges(firsts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each `range(first, first + length)`, one after another."""
    return np.repeat(firsts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())


def renumber(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique` with its inverse, without sorting."""
    is_present = np.bincount(numbers.ravel()) > 0
    return np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[numbers]


def places_in(known: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Where each number stands in the ascending `known`, or -1."""
    places = np.searchsorted(known, numbers).clip(max=len(known) - 1)
    return np.where(known[places] == numbers, places, -1)


def largest(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Of each group's values, which are not negative."""
    found = np.zeros(groups.max() + 1, dtype=values.dtype)
    np.maximum.at(found, groups, values)
    return found
