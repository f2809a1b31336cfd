"""The ordered probit that turns a difference in strength into the chances of the three results.

With z = β · edge + h · (1 at home, 0 on neutral ground): P(home) = Φ(z - c) and P(away) = Φ(-z - c).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.forecasting.outlook import Outlook

HOME, DRAW, AWAY = 0, 1, 2
FOLDS, REPEATS = 10, 3
NEWTON_STEPS, SETTLED_ROUGHLY, SETTLED_EXACTLY = 25, 1e-3, 1e-7
STEADYING = 1e-6 * np.eye(3)  # of the information, for a term that never varies
DRAW_ELASTICITY, OPENNESS_RANGE = 0.85, (0.5, 2.0)
TYPICAL_HOME, TYPICAL_DRAW_BAND = 0.22, 0.35


class Probit(NamedTuple):
    slope: float
    home: float
    draw_band: float
    usual_openness: float = 1.0  # of the matches that it was fitted to

    def chances(self, outlook: Outlook, has_home: np.ndarray | float) -> np.ndarray:
        """Of a home win, a draw and an away win. The more goals are expected, the fewer draws."""
        openness = np.clip(outlook.openness / self.usual_openness, *OPENNESS_RANGE)
        z = (self.slope * outlook.edge + self.home * has_home) / np.sqrt(openness)
        return _chances(z, self.draw_band / np.power(openness, DRAW_ELASTICITY))


DEFAULT_PROBIT = Probit(0.65, TYPICAL_HOME, TYPICAL_DRAW_BAND)


def results_of(goals: np.ndarray) -> np.ndarray:
    return DRAW - np.sign(goals[:, 0] - goals[:, 1]).astype(int)


def brier(chances: np.ndarray, results: np.ndarray) -> np.ndarray:
    """For each match, summed over the three outcomes."""
    return sum((chances[..., result] - (results == result)) ** 2 for result in (HOME, DRAW, AWAY))  # type: ignore[return-value]


def fit_probit(edges: np.ndarray, has_home: np.ndarray, results: np.ndarray) -> Probit:
    """By maximum likelihood. A term that never varies keeps its typical value."""
    if not (edges.any() or has_home.any()):
        return Probit(0.0, TYPICAL_HOME, TYPICAL_DRAW_BAND)
    spread = max(edges.std(), 1e-9)
    (slope, home, draw_band), *_ = _newton(np.column_stack([edges / spread, has_home]), results, SETTLED_EXACTLY)
    return Probit(float(slope / spread), float(home), float(draw_band))


def cross_validated_brier(edges: np.ndarray, has_home: np.ndarray, results: np.ndarray) -> np.ndarray:
    """By match, over ten folds three times. All are NaN if the full fit does not converge.

    Leaving out a tenth moves the estimates so little that one Newton step from the full fit finds them.
    """
    covariates = np.column_stack([edges / max(edges.std(), 1e-9), has_home])
    try:
        estimates, scores, informations = _newton(covariates, results, SETTLED_ROUGHLY)
    except ConvergenceError:
        return np.full(len(results), np.nan)
    errors = []
    for folds, training in _trainings(len(results)):
        information = (training @ informations).reshape(FOLDS, 3, 3) + STEADYING
        slope, home, band = (estimates + np.linalg.solve(information, (training @ scores)[..., None])[..., 0]).T
        errors.append(brier(_chances(slope[folds] * covariates[:, 0] + home[folds] * has_home, band[folds]), results))
    return np.mean(errors, axis=0)


def folds_of(matches: int) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    return [rng.permutation(matches) % FOLDS for _ in range(REPEATS)]


@lru_cache(maxsize=2)  # every point of a grid has the same
def _trainings(matches: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each repeat's folds, and by fold and match, 1 for those that are kept."""
    return [(folds, (folds != np.arange(FOLDS)[:, None]).astype(float)) for folds in folds_of(matches)]


def _newton(covariates: np.ndarray, results: np.ndarray, settled: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first estimates from which a step is shorter than `settled`, and the `_derivatives` there."""
    estimates = np.array([0.0, TYPICAL_HOME, TYPICAL_DRAW_BAND])
    for _ in range(NEWTON_STEPS):
        scores, informations = _derivatives(estimates, covariates, results)
        step = np.linalg.solve(informations.sum(axis=0).reshape(3, 3) + STEADYING, scores.sum(axis=0))
        if np.abs(step).max() < settled:
            return estimates, scores, informations
        estimates = estimates + step
    raise ConvergenceError("its probit did not converge, so a default turns its ratings into forecasts")


def _chances(z: np.ndarray, draw_band: float | np.ndarray) -> np.ndarray:
    home, away = ndtr(z - draw_band), ndtr(-z - draw_band)
    return np.moveaxis(np.array([home, 1 - home - away, away]), 0, -1)


def _derivatives(estimates: np.ndarray, covariates: np.ndarray, results: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each match's score vector, and its Fisher information as a row of nine."""
    z, band = covariates @ estimates[:2], estimates[2]
    home, away = (np.exp(-((sign * z - band) ** 2) / 2) / np.sqrt(2 * np.pi) for sign in (1, -1))
    by_z, by_band = np.array([home, away - home, -away]), np.array([-home, home + away, -away])  # of each chance
    inverse, own = 1 / _chances(z, band).T.clip(1e-12), (results, np.arange(len(z)))
    zz, zb, bb = ((a * b * inverse).sum(axis=0) for a, b in ((by_z, by_z), (by_z, by_band), (by_band, by_band)))
    edge, at_home = covariates.T
    scores = np.array([by_z[own] * edge, by_z[own] * at_home, by_band[own]]) * inverse[own]
    rows = [[zz * each * edge, zz * each * at_home, zb * each] for each in (edge, at_home)]
    return scores.T, np.array([*rows, [zb * edge, zb * at_home, bb]]).reshape(9, -1).T
