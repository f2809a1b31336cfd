"""The starting elevens, on their own and against the clubs' other matches."""

import polars as pl

from pm_pipeline.checks.findings import findings, when
from pm_pipeline.checks.score import count_by_side
from pm_pipeline.feeds.schema import REJECTED, SIDES, TEAM_SIZE, Feed, sides_of

FEWEST_TO_KNOW_A_CLUB = 3  # other matches
MOST_OF_AN_ELEVEN = 9


def starters_of(feed: Feed) -> pl.DataFrame:
    return feed.lineups.filter("is_starter").select("match_id", "side", "player_id").unique()


def without_two_elevens(feed: Feed) -> pl.DataFrame:
    matches, starters = feed.listed_matches, starters_of(feed)
    itself = when(pl.col("home_team_id") == pl.col("away_team_id"), "a club plays itself")
    counts = pl.coalesce(
        when(
            pl.col(f"{side}_starters") != TEAM_SIZE,
            f"the {side} side has {{}} starters, not eleven",
            f"{side}_starters",
        )
        for side in SIDES
    )
    twice = starters.filter(pl.struct("match_id", "player_id").is_duplicated())
    return pl.concat(
        [
            findings(matches, matches, REJECTED, itself),
            findings(count_by_side(matches, starters, "starters"), matches, REJECTED, counts, "lineups"),
            findings(twice, matches, REJECTED, pl.format("{} starts for both sides", "player_id"), "lineups"),
        ]
    )


def of_another_club(feed: Feed) -> pl.DataFrame:
    """An eleven that never starts for this club again, and often does for another: swapped, or pasted from there."""
    sides = sides_of(feed.listed_matches).filter(pl.len().over("team_id") > FEWEST_TO_KNOW_A_CLUB)
    starts = (
        starters_of(feed)
        .join(sides, on=["match_id", "side"])
        .with_columns(starts=pl.len().over("player_id", "team_id"))
    )
    regulars = starts.filter(pl.col("starts") >= 2).select("player_id", other="team").unique()
    strangers = (
        starts.filter(starts=1).join(regulars, on="player_id").group_by("match_id", "side", "team", "other").len()
    )
    reason = pl.format("the {} eleven is that of {}, not of {}", "side", "other", "team")
    swapped = strangers.filter(pl.col("len") >= MOST_OF_AN_ELEVEN, pl.col("other") != pl.col("team"))
    return findings(swapped, feed.listed_matches, REJECTED, reason, "lineups")
