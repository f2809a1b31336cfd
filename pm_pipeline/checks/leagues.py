"""Matches that are listed in the wrong league."""

import polars as pl
from rapidfuzz import fuzz

from pm_pipeline.checks.clubs import MISSPELT
from pm_pipeline.checks.findings import findings
from pm_pipeline.checks.people import SQUAD
from pm_pipeline.feeds.schema import REPAIRED, sides_of
from pm_pipeline.names import fold

MOST_STRAY_MATCHES, FEWEST_USUAL_MATCHES = 2, 5


def back_in_their_leagues(matches: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A match between two clubs of one league, in mid-season, under a misspelling or under a league of other clubs."""
    league_season, club_season = ("league", "season"), ("team_id", "season")
    sides = sides_of(matches.filter(kind="league")).with_columns(
        played=pl.len().over(SQUAD),
        start=pl.col("date").min().over(league_season),
        end=pl.col("date").max().over(league_season),
    )
    homes = (
        sides.filter(pl.col("played") >= FEWEST_USUAL_MATCHES)
        .select(*club_season, "start", "end", usual="league")
        .unique()
    )
    strays = (
        sides.with_columns(is_established=pl.col("played").median().over(league_season) >= FEWEST_USUAL_MATCHES)
        .filter(pl.col("played") <= MOST_STRAY_MATCHES)
        .drop("start", "end")
        .join(homes, on=club_season)
        .filter(pl.col("date").is_between("start", "end"))
        .filter((pl.len().over("match_id") == 2) & (pl.col("side").n_unique().over("match_id", "usual") == 2))
        .unique("match_id")
    )
    is_misspelt = [fuzz.ratio(fold(a), fold(b)) >= MISSPELT for a, b in strays.select("league", "usual").rows()]
    strays = strays.filter(pl.col("is_established") | pl.Series(is_misspelt, dtype=pl.Boolean))
    reason = pl.format("it is listed in {}, but both clubs are playing in {}", "league", "usual")
    mended = matches.join(strays.select("match_id", "usual"), on="match_id", how="left")
    return mended.with_columns(league=pl.coalesce("usual", "league")).drop("usual"), findings(
        strays, matches, REPAIRED, reason
    )
