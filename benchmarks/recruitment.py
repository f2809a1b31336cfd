"""How projections and the verdicts on values turned out, each made from a home's history before its date."""

import datetime as dt

import numpy as np
import polars as pl

from benchmarks.common import print_table
from pm_pipeline.api import Ratings
from pm_pipeline.recruitment.dates import learning_dates, with_players
from pm_pipeline.recruitment.projections import project
from pm_pipeline.recruitment.schema import Z_80
from pm_pipeline.recruitment.values import player_values

REGULAR = 900


def impact_on(ratings, dates):
    history = ratings.table("rating_history").filter(pl.col("rating_date").is_in(dates), model="impact")
    matches = ratings.table("matches")
    played = ratings.table("appearances").join(matches.select("match_id", "date"), on="match_id").sort("date")
    return with_players(history, ratings.table("players"), played, matches)


def projections_scored(ratings, day, years):
    """Against the ratings so many years on, or the last that there are."""
    then = min(day.replace(year=day.year + years), ratings.fit["rating_date"])
    history = impact_on(ratings, learning_dates(ratings.table("matches")["date"].min(), day))
    start = history.filter("is_active", rating_date=day).select("player_id", "minutes", start="rating")
    end = impact_on(ratings, [then]).select("player_id", "is_active", later="rating", later_minutes="minutes")
    rows = (
        project(history, day)
        .filter(years_ahead=years)
        .join(start, on="player_id")
        .join(end, on="player_id", how="left")
    )
    miss, move = (pl.col("later") - pl.col(name) for name in ("rating", "start"))
    groups = {
        "Still playing": pl.col("is_active"),
        "Regulars at both ends": pl.col("is_active") & (pl.min_horizontal("minutes", "later_minutes") >= REGULAR),
        "Any later rating": pl.col("later").is_not_null(),
    }
    scores = (
        pl.len(),
        ((miss**2).mean() / (move**2).mean()).sqrt().round(3),
        (miss.abs() < Z_80 * pl.col("std_error")).mean().round(3).alias("held"),
    )
    return [
        [day, years, rows.height, name, *rows.filter(is_in).select(scores).row(0)] for name, is_in in groups.items()
    ]


def values_scored(ratings, day):
    """Cheapness against the next year's change in log value, both beyond what log value and age explain."""
    players, valuations = (
        impact_on(ratings, [day]).join(ratings.table("players").select("player_id", "role"), on="player_id"),
        ratings.table("valuations"),
    )
    later = (
        valuations.filter(pl.col("date") < day.replace(year=day.year + 1))
        .sort("date")
        .group_by("player_id")
        .agg(later=pl.col("value_eur").last())
    )
    rows = (
        player_values(players, valuations, day)
        .drop_nulls("verdict")
        .join(later, on="player_id")
        .join(players, on="player_id")
    )
    value, age = rows["value_eur"].log().to_numpy(), (day - rows["birth_date"]).dt.total_days().to_numpy() / 365.25
    known = np.column_stack([np.ones(rows.height), value, age, age**2])
    both = np.column_stack([rows["usual_value_eur"].log() - value, rows["later"].log() - value])
    cheapness, gain = (both - known @ np.linalg.lstsq(known, both)[0]).T
    by_verdict = (gain[(rows["verdict"] == verdict).to_numpy()].mean() for verdict in ("cheap", "dear"))
    return [day, rows.height, *(f"{each:.3f}" for each in (np.corrcoef(cheapness, gain)[0, 1], *by_verdict))]


def report_recruitment(home):
    with Ratings(home) as ratings:
        starts = [(2020, 2), (2019, 2), (2020, 1), (2021, 1)]
        rows = [row for year, years in starts for row in projections_scored(ratings, dt.date(year, 7, 1), years)]
        print_table(
            ["Projected on", "Years", "Players", "Of them", "Scored", "Error against no change", "In the 80% interval"],
            rows,
        )
        rows = [values_scored(ratings, dt.date(year, 7, 1)) for year in range(2016, 2022)]
        print_table(["Called on", "Players", "Partial correlation", "The cheap gained", "The dear gained"], rows)
