"""What has not been played: fixtures, and the rest of each season."""

import datetime as dt

import polars as pl

from pm_pipeline.feeds.schema import IS_PLAYED
from pm_pipeline.forecasting import schema
from pm_pipeline.forecasting.forecaster import Forecaster, scorelines, with_next_matches
from pm_pipeline.forecasting.season import forecast_seasons
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step, view
from pm_pipeline.ratings.ahead import look_ahead
from pm_pipeline.ratings.schema import CLUBS, EFFECTS, LEAGUE_GAPS, RATINGS
from pm_pipeline.steps.matches import linked
from pm_pipeline.steps.ratings import rating_date, ratings, timeline
from pm_pipeline.table import Frames, nulls

LEAST_LIKELY = 0.001
YEAR = dt.timedelta(days=365)


@view(linked, rating_date, settings=["window_days"])
def schedule(inputs: Inputs) -> pl.DataFrame:
    """Results, and then fixtures in order. As of a past rating date, the rest of each season is still to be played."""
    day, date = rating_date(inputs) or dt.date.min + YEAR, pl.col("date")
    listed = pl.concat([linked(inputs)["matches"], linked(inputs)["unrated_matches"]]).sort(
        "date", "match_id", nulls_last=True
    )
    is_result = IS_PLAYED & (date < day)
    is_later = IS_PLAYED & (date >= day)
    is_due = (
        is_later & (date < day + YEAR) & (pl.col("season") == pl.col("season").filter(is_later).min().over("league"))
    )
    fixtures = listed.filter(is_due | (~IS_PLAYED & (date >= day - YEAR).fill_null(True)))
    # One that was put off, or whose file has not arrived, is no club's next match while others are listed.
    fixtures = fixtures.sort((date < day).fill_null(True), maintain_order=True)
    return pl.concat(
        [listed.filter(is_result), fixtures.with_columns(nulls("home_goals", "away_goals"))], how="vertical_relaxed"
    )


def _of_impact(inputs: Inputs) -> Frames:
    tables = inputs.read(ratings, RATINGS, CLUBS, EFFECTS, LEAGUE_GAPS)
    return {name: rows.filter(model="impact") if "model" in rows else rows for name, rows in tables.items()}


@step(
    "forecasts",
    [schema.FIXTURE_FORECASTS, schema.FIXTURE_SCORELINES, schema.EXPECTED_LINEUPS, schema.CLUB_LEVELS],
    [schedule, timeline, ratings],
)
def fixture_forecasts(inputs: Inputs) -> Frames:
    """One row per listed match that has not been played: its chances and goals, from the expected line-ups."""
    if not (date := rating_date(inputs)):
        return {}
    fixtures = with_next_matches(schedule(inputs).filter(~IS_PLAYED))
    window = timeline(inputs).before(date, inputs.settings.window_days)
    forecaster, lineups = look_ahead(timeline(inputs), window, _of_impact(inputs), fixtures)
    forecasts, scores = forecaster.forecast(fixtures.sort("date", "match_id", nulls_last=True))
    likely = scorelines(scores).filter(pl.col("probability") >= LEAST_LIKELY)
    return {
        "fixture_forecasts": forecasts,
        "fixture_scorelines": likely.with_columns(forecasts["match_id"].gather(likely["row"])),
        "expected_lineups": lineups.sort("team_id", -pl.col("p_next"), "player_id"),
        "club_levels": forecaster.levels,
    }


@step("forecasts", [schema.SEASON_FORECASTS, schema.SEASON_FORMATS], [schedule, ratings, fixture_forecasts])
def season_forecasts(inputs: Inputs) -> Frames:
    """One row per club in an unfinished league-season: its points and places, over simulations of the rest."""
    if not (date := rating_date(inputs)):
        return {}
    impact, levels = _of_impact(inputs), inputs.read(fixture_forecasts, schema.CLUB_LEVELS)["club_levels"]
    return forecast_seasons(Forecaster(levels, impact["effects"], impact["league_gaps"]), schedule(inputs), date)
