"""Changing a match, its day's odds and all later values and matches changes nothing that was said before it."""

import datetime as dt

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support.homes import only, refresh, table_of, with_tables
from tests.support.opinions import odds_file_of, valuations_of

FIRST = dt.date(2018, 1, 10)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("hindsight")]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    tables = simulate(Plan(800, leagues=3, clubs=10), seed=4)
    match = tables["matches"].filter(pl.col("date") > dt.date(2018, 3, 1)).row(3, named=True)
    cut = only(tables, pl.col("match_id") <= match["match_id"])
    is_it = pl.col("match_id") == match["match_id"]
    goal = {"match_id": match["match_id"], "minute": 5, "side": "away"}
    cut["matches"] = cut["matches"].with_columns(pl.col("away_goals") + 6 * is_it)
    for name, row in {
        "events": {"type": "goal"},
        "shots": {"type": "penalty", "x": 0.9, "y": 0.5, "goal": True},
    }.items():
        cut[name] = pl.concat([cut[name], pl.DataFrame([goal | row] * 6)], how="diagonal_relaxed")
    values = valuations_of(tables)
    rumours = values.unique("player_id").with_columns(date=match["date"], value_eur=1e9)
    cut["valuations"] = pl.concat([values.filter(pl.col("date") < match["date"]), rumours])
    of_that_day = (
        pl.when(pl.col("Date") == match["date"]).then(2.9).otherwise(f"PSC{each}").alias(f"PSC{each}") for each in "HDA"
    )
    cut["odds"] = odds_file_of(cut).with_columns(of_that_day)
    tables |= {"valuations": values, "odds": odds_file_of(tables)}
    homes = [with_tables(tmp_path_factory.mktemp("home"), each) for each in (tables, cut)]
    for home in homes:
        refresh(home, backtest_from=FIRST)
    assert table_of(homes[1], "rejected_matches").is_empty()
    assert table_of(homes[1], "odds").height == cut["matches"].height
    return match, homes


def test_forecasts_up_to_and_including_the_match_are_unchanged(both):
    match, homes = both
    whole, cut = (table_of(home, "forecasts") for home in homes)
    assert set(cut.filter(match_id=f"tables:{match['match_id']}")["model"]) == {
        "impact",
        "impact_no_lineups",
        "pm",
        "xgpm",
        "xppm",
        "club",
        "elo",
        "base_rate",
    }
    assert_frame_equal(whole.join(cut, on="match_id", how="semi"), cut, check_row_order=False, rel_tol=0, abs_tol=1e-10)


def test_earlier_history_is_unchanged(both):
    match, homes = both
    whole, cut = (table_of(home, "rating_history").filter(pl.col("rating_date") <= match["date"]) for home in homes)
    assert cut["rating_date"].n_unique() == 19
    assert_frame_equal(whole, cut, rel_tol=0, abs_tol=1e-10)


@pytest.mark.parametrize("name", ["starter_ratings", "match_features"])
def test_the_features_up_to_and_including_the_match_are_unchanged(both, name):
    match, homes = both
    whole, cut = (table_of(home, name) for home in homes)
    assert f"tables:{match['match_id']}" in cut["match_id"]
    assert_frame_equal(whole.join(cut, on="match_id", how="semi", maintain_order="left"), cut, rel_tol=0, abs_tol=1e-10)


def test_the_backtest_without_line_ups_gives_what_the_fixtures_gave_on_the_day(both):
    _, homes = both
    refresh(homes[0], rating_date=(friday := dt.date(2018, 2, 2)), backtest_from=FIRST)
    fixtures = table_of(homes[0], "fixture_forecasts").filter(pl.col("date") < friday + dt.timedelta(days=4))
    refresh(homes[0], backtest_from=friday)
    backtested = table_of(homes[0], "forecasts").filter(model="impact_no_lineups").join(fixtures, on="match_id")
    assert backtested.height == fixtures.height > 0
    assert backtested["p_home"].to_numpy() == pytest.approx(backtested["p_home_right"].to_numpy(), abs=1e-8)


def test_a_rating_date_gives_the_ratings_of_a_home_that_ends_before_it(both):
    match, homes = both
    for home in homes:
        refresh(home, rating_date=match["date"], backtest_from=FIRST)
    assert_frame_equal(*(table_of(home, "ratings") for home in homes), rel_tol=0, abs_tol=1e-9)
