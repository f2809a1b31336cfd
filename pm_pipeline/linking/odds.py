"""Linking bookmakers' rows to matches. The files have no ids, and their own names for clubs."""

import polars as pl

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.linking.schema import ODDS, RESULTS
from pm_pipeline.similarity import club_likeness

DAYS_APART = 2
# A name stands for a club if their results keep agreeing, or agree now and then and the names are alike.
FEWEST_AGREEMENTS, AGREEMENT_ALONE, AGREEMENT_WITH_NAME, ALIKE = 6, 0.7, 0.5, 0.8


def link_odds(matches: pl.DataFrame, odds_rows: pl.DataFrame) -> pl.DataFrame:
    """`ODDS`. A row is linked only if both clubs and the score agree, and the date nearly does."""
    fixture = ["division", "date", "home_team", "away_team", "home_goals", "away_goals"]
    fixtures = odds_rows.select(fixture).drop_nulls().unique().with_row_index("fixture")
    nearby = pl.concat(
        matches.with_columns(pl.col("date") + pl.duration(days=shift), apart=abs(shift))
        for shift in range(-DAYS_APART, DAYS_APART + 1)
    )
    candidates = fixtures.join(nearby, on=["date", "home_goals", "away_goals"], suffix="_ours")
    clubs = _clubs(candidates, fixtures, matches)
    for side in SIDES:
        candidates = candidates.join(
            clubs, left_on=["division", f"{side}_team", f"{side}_team_id"], right_on=clubs.columns, how="semi"
        )
    chances = [1 / pl.col(f"{outcome}_odds") for outcome in RESULTS]
    linked = (
        candidates.filter(pl.col("apart") == pl.col("apart").min().over("fixture"))
        .join(odds_rows, on=fixture)
        .sort("apart", "home_odds", "draw_odds", "away_odds")
        .unique(["match_id", "bookmaker"], keep="first")
        .with_columns(
            (chance / pl.sum_horizontal(chances)).alias(f"p_{outcome}")
            for outcome, chance in zip(RESULTS, chances, strict=True)
        )
    )
    return ODDS.conform(linked).sort("match_id", "bookmaker")


def _clubs(candidates: pl.DataFrame, fixtures: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """`division`, `name` and `team_id` for each of the file's names that stands for one of our clubs."""
    agreements = (
        pl.concat(
            candidates.select("division", "match_id", name=f"{s}_team", team_id=f"{s}_team_id", ours=f"{s}_team_ours")
            for s in SIDES
        )
        .group_by("division", "name", "team_id", "ours")
        .agg(agreed=pl.col("match_id").n_unique())
    )
    # Results can only be compared in the weeks in which both played.
    week = pl.col("date").dt.truncate("1w")
    theirs = pl.concat(fixtures.select("division", week, name=f"{side}_team") for side in SIDES).unique()
    ours = pl.concat(matches.select(week, team_id=f"{side}_team_id") for side in SIDES).unique()
    best = agreements.filter(pl.col("agreed") * 2 > pl.col("agreed").max().over("division", "name"))
    compared = (
        best.join(theirs, on=["division", "name"])
        .join(ours, on=["team_id", "date"])
        .group_by(best.columns)
        .len("weeks")
    )
    share = pl.col("agreed") / pl.col("weeks")
    likeness = pl.Series(
        [club_likeness(*names) for names in compared.select("name", "ours").iter_rows()], dtype=pl.Float64
    )
    return compared.filter(
        ((pl.col("agreed") >= FEWEST_AGREEMENTS) & (share >= AGREEMENT_ALONE))
        | ((likeness >= ALIKE) & (share >= AGREEMENT_WITH_NAME))
    ).select("division", "name", "team_id")
