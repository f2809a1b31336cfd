"""What makes a match unsound, short of following its players on and off the pitch."""

import polars as pl

from pm_pipeline.feeds.schema import SIDES

TEAM_SIZE = 11


def first_faults(
    matches: pl.DataFrame, spans: pl.DataFrame, starters: pl.DataFrame, goals: pl.DataFrame
) -> pl.DataFrame:
    """`match_id` and `reason`, which is NULL for a match that passes."""
    eleven = starters.group_by("match_id").agg(
        *((pl.col("side") == side).sum().alias(f"{side}_starters") for side in SIDES),
        on_both_sides=pl.col("player_id").filter(pl.col("player_id").is_duplicated()).min(),
    )
    scored = goals.group_by("match_id").agg((pl.col("side") == side).sum().alias(f"{side}_scored") for side in SIDES)
    halves = spans.group_by("match_id").agg(halves=(pl.col("period") <= 2).sum())
    facts = matches
    for frame in (eleven, scored, halves):
        facts = facts.join(frame, on="match_id", how="left", maintain_order="left")
    facts = facts.with_columns(pl.col("^.*_(starters|scored)$", "halves").fill_null(0))
    reasons = [
        pl.col("fault"),
        pl.when(pl.col("home_team_id") == pl.col("away_team_id")).then(pl.lit("a club plays itself")),
        *(
            pl.when(pl.col(f"{side}_starters") != TEAM_SIZE).then(
                pl.format(f"the {side} side has {{}} starters, not eleven", f"{side}_starters")
            )
            for side in SIDES
        ),
        pl.format("{} starts for both sides", "on_both_sides"),
        pl.when(pl.col("halves") != 2).then(pl.lit("the feed does not cover both halves")),
        pl.when(pl.any_horizontal(pl.col(f"{side}_scored") != pl.col(f"{side}_goals") for side in SIDES)).then(
            pl.format(
                "its goals add up to {}-{}, but the score is {}-{}",
                "home_scored",
                "away_scored",
                "home_goals",
                "away_goals",
            )
        ),
    ]
    return facts.select("match_id", reason=pl.coalesce(reasons))
