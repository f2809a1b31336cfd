"""The ratings, on simulated leagues whose true strengths are known."""

import datetime as dt
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pm_pipeline.evaluation.tuning import tune
from pm_pipeline.ratings.classic import basic_plus_minus
from pm_pipeline.ratings.current import current_ratings
from pm_pipeline.ratings.models.impact.careers import OWN_SPREADS
from pm_pipeline.ratings.models.impact.model import IMPACT
from pm_pipeline.ratings.models.impact.signs import SIGNS
from pm_pipeline.ratings.models.paper.model import PM
from pm_pipeline.ratings.outputs.pairs import pairs
from pm_pipeline.ratings.ridge.posterior import draw
from pm_pipeline.settings import Settings
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support.homes import prepared

LEAGUES = [f"Simulated League {number}" for number in (1, 2, 3, 4)]


@pytest.fixture(scope="module")
def rated(simulated):
    day = simulated.corpus.day_after
    tuning = tune(simulated.timeline, simulated.sample.targets, day, Settings())
    tables = current_ratings(simulated.sample, tuning.parameters, tuning.probits)
    clubs = (
        simulated.corpus.appearances.join(simulated.corpus.sides(), on=["match_id", "side"])
        .group_by("player_id")
        .agg(pl.col("team").last())
    )
    return tables | {
        "tuning": tuning,
        "ratings": tables["ratings"].join(simulated.truth, on="player_id").join(clubs, on="player_id"),
    }


@pytest.mark.parametrize("model", ["pm", "xgpm", "impact"])
def test_home_advantage_and_the_red_card_are_recovered(rated, model):
    effects = dict(rated["effects"].filter(model=model).select("term", "estimate").rows())
    assert effects["home_advantage"] == pytest.approx(0.35, abs=0.1)
    assert effects["red_card_1"] == pytest.approx(-1.3, abs=0.3)
    assert effects["red_card_3"] is None


def test_impact_follows_the_truth_best_and_the_ridge_beats_raw_plus_minus(rated, simulated):
    within = (pl.col(name) - pl.col(name).mean().over("model", "team") for name in ("rating", "truth"))
    fits = (
        rated["ratings"]
        .with_columns(a=next(within), b=next(within))
        .group_by("model")
        .agg(pl.corr("rating", "truth"), pl.corr("a", "b"))
    )
    for column in ("rating", "a"):
        assert fits.sort(column)["model"][-1] == "impact"
    raw = (
        basic_plus_minus(simulated.corpus)
        .group_by("player_id")
        .agg(raw=pl.col("plus_minus").sum() / pl.col("minutes").sum())
    )
    assert (
        fits.filter(pl.col("model") != "xppm")["rating"].min()
        > raw.join(simulated.truth, on="player_id").select(pl.corr("raw", "truth")).item()
    )


def test_intervals_cover_the_truth_and_widen_as_minutes_fall(rated):
    band = pl.sum_horizontal(pl.col("minutes") > edge for edge in (450, 1500, 3000)).alias("band")
    is_covered = (pl.col("rating") - pl.col("truth")).abs() < 1.96 * pl.col("std_error")
    bands = (
        rated["ratings"]
        .filter(model="impact")
        .group_by(band)
        .agg(is_covered.mean(), pl.col("std_error").mean())
        .sort("band")
    )
    assert bands["rating"].is_between(0.92, 0.98).to_list() == [True] * 4
    assert bands["std_error"].is_sorted(descending=True)


def test_what_is_far_from_its_default_is_learned():
    """Players vary twice as much as is assumed, and all of a club's level goes with them."""
    plan = Plan(3072, leagues=4, clubs=16, player_spread=0.15, club_spread=0.8, transfer_share=0.3)
    effects = IMPACT.fit(prepared(simulate(plan, seed=5)).sample, IMPACT.default).tables()["effects"]
    learned = dict(effects.select("term", "estimate").rows())
    assert learned["own_spread"] == pytest.approx(0.15, rel=0.25) != OWN_SPREADS[0]
    assert learned["carried_share"] > SIGNS["former_club"].weight + 0.1
    assert learned["weight:share_when_fit"] > 1.25 * SIGNS["share_when_fit"].weight


def test_each_part_of_a_rating_follows_what_was_planted_in_it(rated, simulated):
    planted = simulated.tables["truth"].select(
        player_id="tables:" + pl.col("player_id"), style=pl.col("offence") - pl.col("defence")
    )
    impact = rated["ratings"].filter(model="impact")
    regulars = impact.filter(pl.col("minutes") > 2000).join(planted, on="player_id")
    truth = pl.col("truth")
    of_league, of_club = truth.mean().over(pl.col("team").str.slice(0, 16)), truth.mean().over("team")
    levels = {"from_league": of_league, "from_club": of_club - of_league, "from_own_minutes": truth - of_club}
    for part, least in {"from_league": 0.85, "from_club": 0.75, "from_own_minutes": 0.1}.items():
        fits = regulars.select(pl.corr(each, levels[part]) for each in levels).row(0, named=True)
        assert fits[part] == max(fits.values()) > least
    by_club = regulars.group_by("team").agg((pl.col("offence") - pl.col("defence")).mean(), pl.col("style").mean())
    assert by_club.select(pl.corr("offence", "style")).item() > 0.4
    assert np.average(impact["rating"], weights=impact["minutes"]) == pytest.approx(0, abs=1e-12)


def test_impact_recovers_the_order_of_the_leagues(rated):
    assert rated["league_strengths"].filter(model="impact")["league"].to_list() == LEAGUES


def test_transfers_alone_let_the_league_term_recover_the_order_of_the_leagues():
    data = prepared(simulate(Plan(1440, leagues=3, clubs=16, cup_rounds=0, league_gap=1.2, transfer_share=0.4), seed=0))
    tables = current_ratings(data.sample, {}, {})
    terms = tables["effects"].filter(model="xgpm").drop_nulls("league").sort("estimate", descending=True)
    assert (
        terms["league"].to_list() == tables["league_strengths"].filter(model="xgpm")["league"].to_list() == LEAGUES[:3]
    )


def test_leagues_that_nothing_connects_are_not_ranked():
    data = prepared(simulate(Plan(60, leagues=2, clubs=6, cup_rounds=0), seed=0))
    tables = current_ratings(data.sample, {}, {})
    assert tables["league_strengths"].filter(model="impact").select("strength", "comparison_group").rows() == [
        (None, 1),
        (None, 2),
    ]


def test_the_ridges_errors_are_within_five_percent_of_the_exact_posteriors(simulated):
    ridge, penalty = PM.fit(simulated.sample, PM.default).problem.ridge, PM.default.penalty
    rows, players = ridge.design.times(np.eye(ridge.size)), slice(simulated.sample.roster.height)
    precision = rows.T @ (ridge.weights * rows) + np.diag(
        np.r_[np.full(ridge.size - 4, penalty), ridge.fixed_penalties]
    )
    draws = draw(ridge, penalty, 96)
    errors = draws.errors(np.diag(precision)[players])
    assert np.abs(errors / np.sqrt(np.diag(np.linalg.inv(precision)))[players] - 1).max() < 0.05


def test_impacts_draws_agree_with_its_errors(simulated):
    estimates = IMPACT.fit(simulated.sample, IMPACT.default).estimates
    assert np.abs(estimates.draws(4000).std(axis=1) / estimates.table()["std_error"].to_numpy() - 1).max() < 0.06


def test_the_published_ratings_add_up_to_the_margin_that_the_backtest_forecasts(simulated):
    timeline, day = simulated.timeline, simulated.corpus.matches["date"][1700]
    fit = IMPACT.fit(replace(simulated.sample, window=timeline.before(day, 730)), IMPACT.default)
    tables, today = fit.tables(), simulated.corpus.where(pl.col("date") == day)
    terms = dict(tables["effects"].select("term", "estimate").rows())
    starters = today.appearances.filter(first_stint=1).join(
        tables["ratings"].select("player_id", "rating"), on="player_id", how="left"
    )
    sides = starters.group_by("match_id", "side").agg(pl.col("rating").sum(), is_known=pl.col("rating").count() == 11)
    sides = sides.join(today.sides(), on=["match_id", "side"]).join(
        tables["clubs"].select("team_id", "stays_behind"), on="team_id"
    )
    leads = sides.group_by("match_id").agg(
        pl.col("is_known").all(),
        lead=(pl.col("rating") + pl.col("stays_behind")).dot(pl.when(side="home").then(1.0).otherwise(-1.0)),
    )
    matches = today.matches.join(leads, on="match_id", maintain_order="left")
    published = matches["lead"].to_numpy() + [
        terms["home_advantage"] + terms[f"extra_home_advantage:{each}"] for each in matches["league"]
    ]
    coming = timeline.between(day, day + dt.timedelta(1))
    forecast = fit.replay.beliefs(coming).matches["margin"][coming.matches]
    assert matches["is_known"].sum() > 10
    assert np.abs(published - forecast)[matches["is_known"]].max() < 0.05 < forecast.std() / 5


def test_a_keeper_is_rated_for_defence(rated, simulated):
    keepers = (
        rated["ratings"]
        .filter(model="impact")
        .join(simulated.corpus.appearances.filter(position="GK"), on="player_id", how="semi")
    )
    assert keepers["offence"].std() < keepers["defence"].std() / 2


def test_shots_for_only_some_matches_give_xgpm_only_their_players(simulated):
    with_shots = simulated.tables["matches"].filter(league=LEAGUES[0])
    data = prepared(simulated.tables | {"shots": simulated.tables["shots"].join(with_shots, on="match_id", how="semi")})
    assert data.stint_targets["home_xg"].is_null().mean() == pytest.approx(0.77, abs=0.02)
    paper = current_ratings(data.sample, {}, {})["ratings"]
    expected = simulated.tables["lineups"].join(with_shots, on="match_id")["player_id"].n_unique()
    assert paper.filter(model="xgpm").height == expected < paper.filter(model="pm").height
    shot_minutes = data.corpus.appearances.join(data.corpus.placed_shots, on="match_id", how="semi")["minutes"].sum()
    assert paper.filter(model="xgpm")["minutes"].sum() == pytest.approx(shot_minutes)
    impact = IMPACT.fit(data.sample, IMPACT.default).tables()["ratings"]
    assert impact.join(data.truth, on="player_id").select(pl.corr("rating", "truth")).item() > 0.55


def test_noise_reads_as_no_synergy_and_a_planted_one_stands_out(rated, simulated):
    found = rated["pairs"]
    assert (found["synergy"].abs() < found["std_error"]).all()
    pair = found.sort("std_error").row(0, named=True)  # the best measured
    is_on = simulated.timeline.players_design(-1).times(
        np.column_stack([simulated.timeline.player_ids == pair[name] for name in ("player_id", "partner_id")]) / 1
    )
    residuals, nineties = 20 * is_on[:, 0] * (is_on[:, 0] == is_on[:, 1]), simulated.timeline.stints.nineties
    planted = pairs(
        simulated.timeline, simulated.sample.hierarchy, simulated.timeline.starts, nineties, residuals, nineties
    ).sort("synergy")
    him = planted.filter(player_id=pair["player_id"], partner_id=pair["partner_id"]).row(0, named=True)
    assert him["synergy"] > 1.96 * him["std_error"]
    assert him["synergy"] >= planted["synergy"][-20]
