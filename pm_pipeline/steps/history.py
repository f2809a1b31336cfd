"""The ratings over time."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from pm_pipeline.evaluation import schema
from pm_pipeline.evaluation.calendar import vintage_dates
from pm_pipeline.evaluation.history import month_by_month, months_before
from pm_pipeline.evaluation.walk_forward import LEARNING_SETTINGS
from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step
from pm_pipeline.ratings.outputs import awards
from pm_pipeline.ratings.schema import MATCH_FEATURES, PLAYERS_OF_THE_YEAR, RATING_HISTORY, RATINGS, STARTER_RATINGS
from pm_pipeline.steps.matches import keeper_ratings, known, linked
from pm_pipeline.steps.players import players
from pm_pipeline.steps.ratings import rating_date, ratings, timeline, unconverged, walk_forward
from pm_pipeline.table import Frames, Pieces, Table

TABLES = [RATING_HISTORY, STARTER_RATINGS, schema.UNCONVERGED]  # the last two fill up as the first is written


def _months(inputs: Inputs, which: slice) -> dict[dt.date, dt.date]:
    date = rating_date(inputs)
    return dict(list(months_before(timeline(inputs).corpus, date).items())[which]) if date else {}


def _history_of(inputs: Inputs, months: dict[dt.date, dt.date], *more: pl.DataFrame) -> Pieces:
    walk, starters = replace(walk_forward(inputs), forecasts=False), []

    def history() -> Iterator[pl.DataFrame]:
        for month in month_by_month(walk, months):
            starters.append(month["starter_ratings"])
            yield month["rating_history"]
        yield from more

    return {"rating_history": history(), "starter_ratings": starters} | unconverged(walk.unconverged)


def _what_past_months_saw(inputs: Inputs) -> str:
    if not (end := max(_months(inputs, slice(-1)).values(), default=None)):
        return ""
    vintages = [day for day in vintage_dates(timeline(inputs).corpus.matches["date"]) if day < end]
    return walk_forward(inputs).key(end, end, vintages)


@step(
    "ratings",
    TABLES,
    [rating_date, timeline, keeper_ratings],
    settings=LEARNING_SETTINGS,
    foreseen_version=_what_past_months_saw,
    is_heavy=True,
)
def rating_history(inputs: Inputs) -> Pieces:
    """One row per model, player and month that has ended, each from earlier matches only. Also each starter's impact
    at kick-off."""
    return _history_of(inputs, months) if (months := _months(inputs, slice(-1))) else {}


@step(
    "ratings",
    TABLES,
    [rating_date, timeline, keeper_ratings, ratings, players],
    settings=LEARNING_SETTINGS,
    is_heavy=True,
)
def latest_history(inputs: Inputs) -> Pieces:
    """One row per model and player, on the first of the current month and today: all that a new match day moves."""
    if not (date := rating_date(inputs)):
        return {}
    places = inputs.read(players)["players"].select("player_id", "team_id", "team", "league")
    today = inputs.read(ratings, RATINGS)["ratings"].join(places, on="player_id", maintain_order="left")
    return _history_of(inputs, _months(inputs, slice(-1, None)), today.with_columns(rating_date=date))


HISTORY = (rating_history, latest_history)


def whole_history(inputs: Inputs, table: Table) -> pl.DataFrame:
    return pl.concat(inputs.read(each, table)[table.name] for each in HISTORY)


def history_on(
    inputs: Inputs, dates: Iterable[dt.date], columns: Sequence[str] = (), where: str = "true"
) -> pl.DataFrame:
    """The rows of `rating_history` that also meet an SQL condition, with these columns or all."""
    listed = ", ".join(["NULL", *(f"DATE '{date}'" for date in dates)])
    return whole_history(inputs, RATING_HISTORY.part(*columns, where=f"{where} AND rating_date IN ({listed})"))


@step("ratings", [MATCH_FEATURES], [linked, *HISTORY])
def match_features(inputs: Inputs) -> Frames:
    """One row per match: each eleven's offence and defence as they stood at kick-off."""
    parts, starters = (
        pl.col("rating", "offence", "defence"),
        whole_history(inputs, STARTER_RATINGS),
    )
    sums = starters.group_by("match_id").agg(
        parts.filter(pl.col("side") == side).sum().name.prefix(f"{side}_") for side in SIDES
    )
    return {"match_features": linked(inputs)["matches"].join(sums, on="match_id", maintain_order="left")}


@step("ratings", [PLAYERS_OF_THE_YEAR], [known, *HISTORY])
def players_of_the_year(inputs: Inputs) -> Frames:
    """One row per year and player with 900 minutes: the mean of the paper's three ratings, scaled from 0 to 1."""
    dates = awards.year_ends(whole_history(inputs, RATING_HISTORY.part("rating_date")))
    if dates.is_empty():
        return {}
    history = history_on(inputs, dates["rating_date"], ("model", "player_id", "rating_date", "rating", "team"))
    return {"players_of_the_year": awards.players_of_the_year(known(inputs), history)}
