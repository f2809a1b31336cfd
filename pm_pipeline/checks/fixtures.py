"""Matches against each other: one id for two, two ids for one, and a day on which both clubs were elsewhere."""

import polars as pl

from pm_pipeline.checks.findings import findings
from pm_pipeline.feeds.schema import REJECTED, sides_of


def reused_ids(matches: pl.DataFrame) -> pl.DataFrame:
    reason = pl.lit("its id is also used in another league or season")
    return findings(matches.filter(pl.col("match_id").is_duplicated()), matches, REJECTED, reason)


def listed_twice(matches: pl.DataFrame, appearances: pl.DataFrame) -> tuple[list[tuple[str, str]], pl.DataFrame]:
    """Each repeat with the id that it repeats, and findings for those whose scores differ.

    A match is the same if its day and clubs are, or its day, one of its clubs and all of its starters.
    """
    sides = sides_of(matches)
    busy = sides.filter(pl.len().over("date", "team_id") > 1).join(matches, on="match_id", suffix="_again")
    starters = appearances.join(busy, on="match_id", how="semi").filter(first_stint=1)
    busy = busy.join(starters.group_by("match_id").agg(starters=pl.col("player_id").sort()), on="match_id")
    home, away = pl.col("home_team_id"), pl.col("away_team_id")
    busy = busy.with_columns(
        opponent=pl.when(side="home").then(away).otherwise(home),
        score=pl.when(side="home")
        .then(pl.concat_list("home_goals", "away_goals"))
        .otherwise(pl.concat_list("away_goals", "home_goals")),
    )
    is_same = (pl.col("opponent") == pl.col("opponent_right")) & (pl.col("side") == pl.col("side_right"))
    pairs = busy.join(busy, on=["date", "team_id"]).filter(
        pl.col("match_id") != pl.col("match_id_right"),
        is_same | ((pl.col("starters") == pl.col("starters_right")) & (pl.col("score") == pl.col("score_right"))),
    )
    differing = pairs.filter(pl.col("score") != pl.col("score_right"))
    firsts = pairs.join(differing, on="match_id", how="anti").group_by("match_id").agg(pl.col("match_id_right").min())
    repeats = firsts.filter(pl.col("match_id_right") < pl.col("match_id")).sort("match_id").rows()
    reason = pl.lit("the same fixture comes under another id with another score")
    return repeats, findings(differing, matches, REJECTED, reason)


def on_an_impossible_day(matches: pl.DataFrame) -> pl.DataFrame:
    """Both clubs play other opponents that day, in matches that clash with nothing else: this one's date is wrong."""
    sides = (
        sides_of(matches).filter(pl.len().over("date", "team_id") > 1).with_columns(clashes=pl.len().over("match_id"))
    )
    is_odd_one_out = (pl.col("clashes") == 2) & ((pl.col("clashes") == 2).sum().over("date", "team_id") == 1)
    wrong = sides.filter(is_odd_one_out).filter(pl.len().over("match_id") == 2)
    return findings(wrong, matches, REJECTED, pl.format("both clubs play other matches on {}", "date"))
