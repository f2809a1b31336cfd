import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from pm_pipeline.settings import XgSettings
from pm_pipeline.simulation.play import SHOT_TYPES
from pm_pipeline.xg import study
from pm_pipeline.xg.features import feature_columns, feature_groups, feature_matrix
from pm_pipeline.xg.model import fit_xg


def test_xg_recovers_the_planted_chances(simulated):
    a, b = (
        simulated.facts["shot_type"].replace_strict({name: each[2][n] for name, each in SHOT_TYPES.items()})
        for n in (0, 1)
    )
    truth = expit(a + b * simulated.facts["distance"].log())
    assert (simulated.shot_xg["xg"] - truth).abs().mean() < 0.008
    assert simulated.shot_xg["xg"].sum() == pytest.approx(simulated.facts["is_goal"].sum(), rel=0.01)


def test_a_shots_xg_comes_from_a_model_that_never_saw_its_match(simulated):
    facts = simulated.facts.head(15_000)
    is_first = pl.col("match_id") == facts["match_id"][0]
    before, after = (
        fit_xg(each, XgSettings()).score(facts) for each in (facts, facts.with_columns(pl.col("is_goal") | is_first))
    )
    changed = facts.with_columns(is_changed=before != after)
    assert not changed.filter(is_first)["is_changed"].any()
    assert changed["is_changed"].mean() > 0.5


def test_geometry_from_the_penalty_spot(simulated):
    spot = simulated.facts.filter(shot_type="penalty").row(0, named=True)
    assert (spot["distance"], spot["view_angle"]) == pytest.approx((11, 2 * np.arctan(3.66 / 11)), abs=0.03)


def test_a_late_equaliser_or_winner_is_worth_more_than_a_goal_in_a_rout(simulated):
    late = simulated.facts.filter(pl.col("clock") > 85)
    assert late.filter(lead=0)["goal_value"].min() > 0.8 > 0.01 > late.filter(lead=3)["goal_value"].max()


def test_a_feed_without_big_chances_is_not_one_that_says_no(simulated):
    shots = simulated.facts.head(3).with_columns(is_big_chance=pl.Series([True, False, None]))
    assert feature_matrix(shots, feature_columns({"": feature_groups("header", [])["big chance"]})).tolist() == [
        [1, 0],
        [0, 1],
        [0, 0],
    ]


def test_with_too_few_shots_the_stated_formula_is_used(simulated):
    facts = simulated.facts.head(300)
    model = fit_xg(facts, XgSettings())
    shot = facts.with_columns(model.score(facts)).filter(shot_type="open_play").row(0, named=True)
    assert len(model.untrained) == 4
    assert shot["xg"] == pytest.approx(expit(2.7 - 1.9 * np.log(shot["distance"]) + 0.6 * shot["view_angle"]))


def test_the_providers_xg_is_used_where_it_is_asked_for_and_known(simulated):
    facts = simulated.facts.head(2).with_columns(provider_xg=pl.Series([0.999, None]))
    ours, theirs = (fit_xg(facts, XgSettings(source=source)).score(facts) for source in ("model", "provider"))
    assert theirs.to_list() == [0.999, ours[1]] != ours.to_list()


def test_the_study_finds_that_place_matters_and_time_does_not(simulated, monkeypatch):
    monkeypatch.setattr(study, "OUTER_FOLDS", 3)
    found = study.study(simulated.facts.filter(shot_type="header").head(4000), lambda _: None)
    scores = dict(found["xg_scores"].select("family", "brier").rows())
    baseline = scores.pop("baseline")
    assert len(scores) == 4
    assert max(scores.values()) < baseline
    gains = dict(found["xg_feature_gains"].select("feature", "gain_alone").rows())
    assert gains["inverse distance"] > 0.003 > 0.0005 > gains["time"]
