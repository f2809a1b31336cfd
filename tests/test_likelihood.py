import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from pm_pipeline.likelihood import log, logit, most_likely


@pytest.mark.parametrize("seed", range(8))
def test_logistic_estimates_are_scikit_learns_from_any_start(seed):
    """With rare goals, a rare feature, a repeated one and one that tells every outcome."""
    rng = np.random.default_rng(seed)
    features = np.column_stack([rng.normal(size=(3000, 4)) * [1, 1, 5, 0.1], rng.random(3000) < 0.002])
    is_goal = rng.random(3000) < expit(features @ rng.normal(size=5) - seed)
    features = np.column_stack([features, features[:, 0], is_goal * (seed % 2)])
    is_kept, design = rng.random(3000) < 0.8, np.column_stack([features, np.ones(3000)])
    theirs = LogisticRegression(C=0.3, solver="newton-cholesky", tol=1e-12).fit(features[is_kept], is_goal[is_kept])
    for start in (np.zeros(8), rng.normal(size=8)):
        ours = most_likely(logit, design, is_goal, is_kept, np.append(np.full(7, 1 / 0.3), 0), start)
        assert ours == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-7)


@pytest.mark.parametrize("seed", range(4))
def test_poisson_estimates_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    design, minutes = np.column_stack([rng.normal(size=(400, 3)), np.ones(400)]), rng.uniform(1, 10**seed + 50, 400)
    rates = rng.poisson(minutes * np.exp(design @ [0.5, -0.3, 0, -4])) / minutes
    theirs = PoissonRegressor(alpha=0, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    ours = most_likely(log, design, rates, minutes, np.zeros(4), np.zeros(4))
    assert ours == pytest.approx(theirs.fit(design, rates, minutes).coef_, abs=1e-7)
