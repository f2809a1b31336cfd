"""Goals against the score."""

import polars as pl

from pm_pipeline.checks.findings import findings, when
from pm_pipeline.feeds.parsing.minutes import IS_GOAL
from pm_pipeline.feeds.schema import REJECTED, SIDES, Feed


def credited_goals(events: pl.DataFrame) -> pl.DataFrame:
    """With `is_own_goal`, and with `side` the one that each counts for."""
    goals = events.filter(IS_GOAL).with_columns(is_own_goal=pl.col("type") == "own_goal")
    is_for_home = (pl.col("side") == "home") != pl.col("is_own_goal")
    return goals.with_columns(side=pl.when(is_for_home).then(pl.lit("home")).otherwise(pl.lit("away")))


def count_by_side(matches: pl.DataFrame, rows: pl.DataFrame, name: str) -> pl.DataFrame:
    """Add `home_<name>` and `away_<name>`."""
    counts = rows.group_by("match_id").agg(
        (pl.col("side") == side).sum().cast(pl.Int32).alias(f"{side}_{name}") for side in SIDES
    )
    return matches.join(counts, on="match_id", how="left").with_columns(pl.col(counts.columns[1:]).fill_null(0))


def goals_not_adding_up(feed: Feed) -> pl.DataFrame:
    counted = count_by_side(feed.listed_matches, credited_goals(feed.events), "scored")
    reason = when(
        pl.any_horizontal(pl.col(f"{side}_scored") != pl.col(f"{side}_goals") for side in SIDES),
        "its goals add up to {}-{}, but the score is {}-{}",
        *("home_scored", "away_scored", "home_goals", "away_goals"),
    )
    return findings(counted, feed.listed_matches, REJECTED, reason, "events")
