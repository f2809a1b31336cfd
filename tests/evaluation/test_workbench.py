"""The modellers' workbench."""

import datetime as dt

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pm_pipeline.api import PlusMinusError, Workbench, rate
from pm_pipeline.ratings.model import PlayerRatings, RatingModel
from tests.support.homes import awkward_tables, table_of

PLAIN = ("matches", "lineups", "events", "shots", "players")
LONG_AGO = dt.date(2000, 1, 1)


@pytest.fixture(scope="module")
def tables():
    return awkward_tables()


@pytest.fixture(scope="module")
def bench(rated_home):
    return Workbench.of_home(rated_home.root)


@pytest.fixture(scope="module")
def usual(bench):
    return bench.backtest()


def test_a_trial_gives_the_homes_own_forecasts_as_do_its_tables_in_pandas(usual, rated_home, tables):
    expected = table_of(rated_home, "forecasts").filter(model="impact")
    assert_frame_equal(usual.forecasts, expected, rel_tol=0, abs_tol=1e-9)
    again = Workbench.of_frames(**{name: tables[name].to_pandas() for name in (*PLAIN, "valuations")}).backtest()
    assert_frame_equal(again.forecasts, expected, rel_tol=0, abs_tol=1e-9)


def test_the_planted_truth_is_a_clear_gain_as_a_signal_and_none_before_its_date(bench, usual, tables):
    truth = tables["truth"].select("player_id", date=LONG_AGO, value="rating")
    gain = bench.backtest(signal=truth.to_arrow()).gain_over(usual).row(0, named=True)
    assert 0 < gain["gain"] == pytest.approx(usual.scores["brier"][0] - gain["ours"])
    assert gain["low"] < gain["gain"] < gain["high"]
    noise = truth.with_columns(value=np.random.default_rng(0).normal(size=truth.height))
    late = pl.concat([noise, truth.with_columns(date=tables["matches"]["date"].max())])
    assert_frame_equal(*(bench.backtest(signal=each).forecasts for each in (noise, late)))


def test_goals_as_a_target_make_xgpm_into_pm(bench):
    goals = bench.corpus.stints.select("match_id", "stint", home="home_goals", away="away_goals")
    grid = {"penalties": [100], "half_lives_days": [480]}
    ours, theirs = bench.backtest("xgpm", target=goals, **grid), bench.backtest("pm", target=goals, **grid)
    assert_frame_equal(ours.forecasts.drop("model"), theirs.forecasts.drop("model"), rel_tol=0, abs_tol=1e-9)


def test_a_model_of_ones_own_is_tuned_and_scored(bench, tables):
    class Oracle(RatingModel):
        def fit(self, sample, parameters):
            truth = dict(zip("tables:" + tables["truth"]["player_id"], tables["truth"]["rating"], strict=True))
            return PlayerRatings(sample, sample.roster["player_id"].replace_strict(truth).to_numpy())

    trial = bench.backtest(Oracle("oracle", "The truth", has_penalty=False))
    assert trial.scores["model"][0] == "oracle"
    assert trial.gain_over(bench.backtest("base_rate"))["low"][0] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "nope"}, "There is no model 'nope'"),
        ({"backtest_from": "2000-01-01"}, "Set `backtest_from`"),
        ({"windowdays": 3}, "unknown setting"),
        ({"signal": [1]}, "must be a Polars, pandas or Arrow table"),
        ({"signal": pl.DataFrame({"player_id": ["x"], "date": [LONG_AGO], "value": [1]})}, "no player_id is one of"),
        ({"signal": pl.DataFrame({"player_id": ["P00001"], "value": [1]})}, "no column 'date'"),
    ],
)
def test_a_slip_gets_a_message(bench, options, message):
    with pytest.raises(PlusMinusError, match=message):
        bench.backtest(**options)


def test_frames_may_be_pandas_with_mixed_columns_or_arrow(small_tables):
    plain = {name: small_tables[name] for name in PLAIN}
    events = plain["events"].to_pandas().astype({"minute": object})
    events.loc[0, "minute"] = f"{events.loc[0, 'minute']}'"
    mixed = {
        "matches": plain["matches"].to_pandas().set_index("match_id"),
        "events": events,
        "shots": plain["shots"].to_arrow(),
    }
    assert_frame_equal(
        rate(**plain | mixed | {"players": plain["players"].lazy()})["ratings"], rate(**plain)["ratings"]
    )


def test_the_features_add_up_and_follow_the_monthly_ratings(rated_home):
    starters, features = table_of(rated_home, "starter_ratings"), table_of(rated_home, "match_features")
    assert starters.height == 22 * features.height == 22 * table_of(rated_home, "matches").height
    sums = starters.filter(side="away").group_by("match_id").agg(pl.sum("offence")).join(features, on="match_id")
    assert sums["offence"].to_numpy() == pytest.approx(sums["away_offence"].to_numpy())
    history = table_of(rated_home, "rating_history").filter(model="impact", rating_date=dt.date(2017, 11, 1))
    both = starters.join(features.filter(date=dt.date(2017, 11, 4)), on="match_id").join(history, on="player_id")
    assert both.height > 100
    assert max((both[name] - both[f"{name}_right"]).abs().max() for name in ("rating", "offence")) < 0.015
