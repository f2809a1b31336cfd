"""The filter, against a Kalman filter that keeps every covariance."""

import numpy as np
import pytest

from pm_pipeline.ratings.models.impact.levels import Levels, expect, observe

SHARED, CLUBS = 3, 12


def after_rounds(rounds, seed):
    """The mean and variance of a coming round's margins: ours, and the exact ones."""
    rng = np.random.default_rng(seed)
    loadings, variances = rng.normal(0, 0.3, (CLUBS, SHARED)), rng.uniform(0.1, 0.3, CLUBS)
    ours = Levels.of(np.zeros(SHARED), np.eye(SHARED), CLUBS)._replace(
        loadings=loadings.copy(), variances=variances.copy()
    )
    root = np.block([[np.eye(SHARED), np.zeros((SHARED, CLUBS))], [loadings, np.diag(variances**0.5)]])
    mean, covariance, truth = np.zeros(len(root)), root @ root.T, root @ rng.normal(size=len(root))
    for number in range(rounds + 1):
        terms, clubs = rng.normal(size=(CLUBS // 2, SHARED)), rng.permutation(CLUBS).reshape(-1, 2)
        rows = np.hstack([terms, np.eye(CLUBS)[clubs[:, 0]] - np.eye(CLUBS)[clubs[:, 1]]])
        if number < rounds:
            margins = rows @ truth + rng.normal(size=len(rows))
            for row, (home, away), margin in zip(terms, clubs, margins, strict=True):
                observe(ours, row, home, away, margin, 1.0)
            gain = covariance @ rows.T @ np.linalg.inv(rows @ covariance @ rows.T + np.eye(len(rows)))
            mean, covariance = mean + gain @ (margins - rows @ mean), covariance - gain @ rows @ covariance
    expected = np.array([expect(ours, row, *pair) for row, pair in zip(terms, clubs, strict=True)]).T
    return expected, (rows @ mean, np.diag(rows @ covariance @ rows.T))


@pytest.mark.parametrize("seed", range(5))
def test_its_means_are_exact_while_no_club_has_played_twice(seed):
    (ours, _), (exact, _) = after_rounds(1, seed)
    assert ours == pytest.approx(exact, abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_after_a_season_it_is_well_within_its_own_error_of_the_exact_answer(seed):
    (ours, variance), (exact, exact_variance) = after_rounds(38, seed)
    assert np.abs(ours - exact).max() < 0.4 * np.sqrt(exact_variance.mean())
    assert variance == pytest.approx(exact_variance, rel=0.25)
