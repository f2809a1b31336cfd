"""The Kalman filter: what is believed of every club, and of the terms that all matches share.

The shared terms g are the signs' weights, home advantage, dismissals and the leagues' levels. They have a full
covariance. A club's level is m + B g + e, where the errors e are taken to be independent once g is known. That keeps
the doubt that a league's clubs share, and a match costs the same however many clubs there are.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from pm_pipeline.errors import ConvergenceError


@dataclass
class Levels:
    shared: np.ndarray  # g
    covariance: np.ndarray
    offsets: np.ndarray  # m, by club
    loadings: np.ndarray  # B, by club and shared term
    variances: np.ndarray  # of e

    def of_clubs(self, clubs: np.ndarray) -> np.ndarray:
        return self.offsets[clubs] + self.loadings[clubs] @ self.shared

    def expect(self, terms: np.ndarray, clubs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and variance of terms · g plus the home club's level less the away club's, by match."""
        rows = self._rows(terms, clubs)
        mean = rows @ self.shared + self.offsets[clubs] @ [1, -1]
        return mean, self.variance_of(rows) + self.variances[clubs].sum(axis=1)

    def variance_of(self, rows: np.ndarray) -> np.ndarray:
        """Of each row · g."""
        return (rows @ self.covariance * rows).sum(axis=1)

    def observe(self, terms: np.ndarray, clubs: np.ndarray, margins: np.ndarray, noise: np.ndarray | float) -> None:
        """Learn from one day's margins, each of which is what `expect` describes plus noise of that variance."""
        rows, unexplained = self._rows(terms, clubs), margins - self.offsets[clubs] @ [1, -1]
        own = self.variances[clubs]
        noise = own.sum(axis=1) + noise
        self.observe_shared(rows, unexplained, noise)
        gains = own / noise[:, None]
        self.offsets[clubs] += gains * [1, -1] * unexplained[:, None]
        self.loadings[clubs] -= (gains * [1, -1])[..., None] * rows[:, None]
        self.variances[clubs] = own * (1 - gains)

    def observe_shared(self, rows: np.ndarray, values: np.ndarray, noise: np.ndarray) -> None:
        """Learn from values of rows · g."""
        across = rows @ self.covariance
        _, gains, failure = dposv(across @ rows.T + np.diag(noise), across)
        if failure:
            raise ConvergenceError("The filter behind impact broke down: please report it.")
        self.shared += (values - rows @ self.shared) @ gains
        change = across.T @ gains
        self.covariance -= (change + change.T) / 2

    def revert(self, clubs: np.ndarray, usual: np.ndarray, kept: np.ndarray, shock: np.ndarray) -> None:
        """Keep a share of each club's level, take the rest from `usual` · g, and add a shock of that deviation."""
        self.offsets[clubs] *= kept
        self.loadings[clubs] = usual + kept[:, None] * (self.loadings[clubs] - usual)
        self.variances[clubs] = kept**2 * self.variances[clubs] + shock**2

    def _rows(self, terms: np.ndarray, clubs: np.ndarray) -> np.ndarray:
        return terms + self.loadings[clubs[:, 0]] - self.loadings[clubs[:, 1]]
