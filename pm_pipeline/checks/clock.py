"""Periods that cannot have been played, and things that happen outside them."""

import polars as pl

from pm_pipeline.checks.findings import findings, when
from pm_pipeline.feeds.schema import MAX_STOPPAGE_MINUTES, PERIOD_MINUTES, REJECTED, Feed

SHORTEST_HALF_MINUTES = 38  # youth matches have halves of 40
EARLY_MINUTES, LATE_MINUTES = 2, 15  # feeds stamp a change in a break, or a card after the whistle, this far out


def impossible_times(feed: Feed) -> pl.DataFrame:
    matches, minutes = feed.listed_matches, pl.col("seconds") / 60
    periods = feed.periods.filter(pl.col("seconds") > 0)
    halves = periods.filter(pl.col("period") <= 2).group_by("match_id").len()
    is_long = ~(minutes <= pl.col("period").replace_strict(PERIOD_MINUTES) + MAX_STOPPAGE_MINUTES)
    is_short = (pl.col("period") <= 2) & (minutes < SHORTEST_HALF_MINUTES)
    length = pl.coalesce(
        when(is_long, "period {} lasts {} minutes", "period", minutes.round()),
        when(
            is_short,
            "half {} ends after {} minutes: it was abandoned, or its file is cut short",
            "period",
            minutes.round(),
        ),
    )
    timed = pl.concat(frame.select("match_id", "period", "second") for frame in (feed.events, feed.shots))
    is_inside = (pl.col("second") / 60).is_between(-EARLY_MINUTES, minutes + LATE_MINUTES).fill_null(False)
    outside = timed.join(periods, on=["match_id", "period"], how="left").filter(~is_inside)
    faults = [
        (matches.join(halves.filter(len=2), on="match_id", how="anti"), pl.lit("the feed does not cover both halves")),
        (periods, length),
        (
            outside,
            pl.format("an event at minute {} of period {} lies outside it", (pl.col("second") / 60).round(), "period"),
        ),
    ]
    return pl.concat(findings(rows, matches, REJECTED, reason, "events") for rows, reason in faults)
