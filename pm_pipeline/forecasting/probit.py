"""The ordered probit that turns a difference in strength into the chances of the three results.

With z = β · edge + h · (1 at home, 0 on neutral ground): P(home) = Φ(z - c) and P(away) = Φ(-z - c).
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.forecasting.outlook import Outlook

HOME, DRAW, AWAY = 0, 1, 2
FOLDS, REPEATS = 10, 3
NEWTON_STEPS, SETTLED_STEP, SETTLED_GRADIENT = 25, 1e-3, 1e-4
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
    return ((chances - np.eye(3)[results]) ** 2).sum(axis=-1)


def fit_probit(edges: np.ndarray, has_home: np.ndarray, results: np.ndarray) -> Probit:
    """Each match also enters as the away side sees it, which makes the two cut points symmetric."""
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    covariates = np.column_stack([edges, has_home])
    spreads = np.sqrt((covariates**2).mean(axis=0))
    is_varied = spreads > 1e-9
    scaled = covariates[:, is_varied] / spreads[is_varied]
    estimates = np.array([0.0, TYPICAL_HOME])
    if not is_varied.any():
        return Probit(0.0, TYPICAL_HOME, TYPICAL_DRAW_BAND)
    model = OrderedModel(np.append(AWAY - results, results), np.vstack([scaled, -scaled]))
    with warnings.catch_warnings(action="ignore"):  # about standard errors, and convergence, which is judged below
        fit = model.fit(method="bfgs", gtol=1e-6, skip_hessian=True, disp=False)
    if not np.abs(fit.mle_retvals["gopt"]).max() < SETTLED_GRADIENT:
        raise ConvergenceError("its probit did not converge, so a default turns its ratings into forecasts")
    fitted = fit.params
    estimates[is_varied] = fitted[:-2] / spreads[is_varied]
    return Probit(float(estimates[0]), float(estimates[1]), float(np.exp(fitted[-1]) / 2))


def cross_validated_brier(edges: np.ndarray, has_home: np.ndarray, results: np.ndarray) -> np.ndarray:
    """By match, over ten folds three times. A grid needs thousands of fits, too many for `fit_probit`:
    leaving out a tenth moves the estimates so little that one Newton step from the full fit finds them.

    All are NaN if the full fit does not converge.
    """
    covariates = np.column_stack([edges / max(edges.std(), 1e-9), has_home])
    estimates = np.array([0.0, TYPICAL_HOME, TYPICAL_DRAW_BAND])
    for _ in range(NEWTON_STEPS):
        scores, informations = _derivatives(estimates, covariates, results)
        step = np.linalg.solve(informations.sum(axis=0).reshape(3, 3) + 1e-6 * np.eye(3), scores.sum(axis=0))
        estimates += step
        if np.abs(step).max() < SETTLED_STEP:
            break
    else:
        return np.full(len(results), np.nan)
    errors = []
    for folds in folds_of(len(results)):
        training = (folds != np.arange(FOLDS)[:, None]).astype(float)
        information = (training @ informations).reshape(FOLDS, 3, 3) + 1e-6 * np.eye(3)
        own = (estimates - step + np.linalg.solve(information, (training @ scores)[..., None])[..., 0])[folds]
        errors.append(brier(_chances((own[:, :2] * covariates).sum(axis=1), own[:, 2]), results))
    return np.mean(errors, axis=0)


def folds_of(matches: int) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    return [rng.permutation(matches) % FOLDS for _ in range(REPEATS)]


def _chances(z: np.ndarray, draw_band: float | np.ndarray) -> np.ndarray:
    home, away = ndtr(z - draw_band), ndtr(-z - draw_band)
    return np.stack([home, 1 - home - away, away], axis=-1)


def _derivatives(estimates: np.ndarray, covariates: np.ndarray, results: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each match's score vector, and its Fisher information as a row of nine."""
    z, band = covariates @ estimates[:2], estimates[2]
    home, away = (
        np.exp(-((sign * z - band) ** 2) / 2)[:, None]
        / np.sqrt(2 * np.pi)
        * np.column_stack([sign * covariates, -np.ones(len(z))])
        for sign in (1, -1)
    )
    slopes = np.stack([home, -home - away, away], axis=1)
    relative = slopes / _chances(z, band).clip(1e-12)[..., None]
    return relative[np.arange(len(z)), results], (relative.transpose(0, 2, 1) @ slopes).reshape(-1, 9)
