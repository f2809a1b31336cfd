"""How each player's rating depends on the filter's shared terms.

As a matrix it would grow with the players times the leagues. But most of a player's row is their club's.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pm_pipeline.compiled import compiled


class Dependence(NamedTuple):
    """A player's row is their club's, plus `weights` on a few `terms`."""

    clubs: np.ndarray  # by player
    by_club: np.ndarray  # by club and shared term
    terms: np.ndarray
    weights: np.ndarray

    def times(self, values: np.ndarray) -> np.ndarray:
        """By player, for each column of `values`, which are by shared term."""
        return (self.by_club @ values)[self.clubs] + self._own() @ values

    def weighted_sums(self, shares: sparse.csc_array) -> np.ndarray:
        """Of the players' rows, for each row of `shares`."""
        count = len(self.clubs)
        members = sparse.csr_array((np.ones(count), self.clubs, np.arange(count + 1)), (count, len(self.by_club)))
        return (shares @ members) @ self.by_club + (shares @ self._own()).toarray()

    def variances(self, covariance: np.ndarray) -> np.ndarray:
        across = self.by_club @ covariance
        of_clubs = np.einsum("ct,ct->c", across, self.by_club)
        return of_clubs[self.clubs] + _beyond_the_clubs(self.clubs, self.terms, self.weights, across, covariance)

    def _own(self) -> sparse.csr_array:
        count, each = self.terms.shape
        parts = self.weights.ravel(), self.terms.ravel(), each * np.arange(count + 1)
        return sparse.csr_array(parts, (count, self.by_club.shape[1]))


@compiled
def _beyond_the_clubs(
    clubs: np.ndarray, terms: np.ndarray, weights: np.ndarray, across: np.ndarray, covariance: np.ndarray
) -> np.ndarray:
    found = np.zeros(len(clubs))
    for player in range(len(clubs)):
        for at in range(terms.shape[1]):
            term, weight = terms[player, at], weights[player, at]
            shared = across[clubs[player], term] + weight * covariance[term, term] / 2
            for other in range(at):
                shared += weights[player, other] * covariance[term, terms[player, other]]
            found[player] += 2 * weight * shared
    return found
