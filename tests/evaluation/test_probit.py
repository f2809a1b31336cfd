import numpy as np
import pytest
from statsmodels.miscmodels.ordinal_model import OrderedModel

from pm_pipeline.forecasting.outlook import Outlook
from pm_pipeline.forecasting.probit import Probit, brier, cross_validated_brier, fit_probit, folds_of

PLANTED = Probit(slope=0.7, home=0.25, draw_band=0.33)


def played(count):
    rng = np.random.default_rng(0)
    edges, has_home = rng.normal(0, 0.8, count), (rng.random(count) < 0.8) / 1
    latent = PLANTED.slope * edges + PLANTED.home * has_home + rng.normal(size=count)
    return edges, has_home, 1 - (latent > PLANTED.draw_band) + (latent < -PLANTED.draw_band)


def test_a_planted_probit_is_recovered():
    assert fit_probit(*played(20_000)) == pytest.approx(PLANTED, abs=0.03)


def test_the_fit_is_that_of_statsmodels_when_each_match_is_also_seen_from_the_away_side():
    edges, has_home, results = played(600)
    covariates = np.column_stack([edges, has_home])
    model = OrderedModel(np.append(2 - results, results), np.vstack([covariates, -covariates]))
    slope, home, lower_cut, _ = model.fit(method="newton", disp=False).params
    assert fit_probit(edges, has_home, results)[:3] == pytest.approx((slope, home, -lower_cut), abs=1e-5)


def test_the_quick_cross_validation_agrees_with_a_full_fit_to_each_fold():
    edges, has_home, results = played(600)
    errors = []
    for folds in folds_of(600):
        for test in (folds == fold for fold in range(10)):
            fitted = fit_probit(edges[~test], has_home[~test], results[~test])
            errors.append(brier(fitted.chances(Outlook(edges[test]), has_home[test]), results[test]).mean())
    assert cross_validated_brier(edges, has_home, results).mean() == pytest.approx(np.mean(errors), abs=5e-5)


def test_brier_is_the_sum_over_three_outcomes():
    assert brier(np.array([[0.5, 0.3, 0.2]]), np.array([0])) == pytest.approx(0.25 + 0.09 + 0.04)


def test_an_open_match_is_less_often_drawn():
    tight, wide = (PLANTED.chances(Outlook(np.zeros(1), openness), 0)[0] for openness in (0.8, 1.3))
    assert wide[1] < tight[1]
    assert wide[0] == pytest.approx(wide[2])
