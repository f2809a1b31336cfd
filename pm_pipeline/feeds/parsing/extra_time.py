"""Whether a match that is known by its minutes went to extra time, and when a golden goal ended it."""

import polars as pl

from pm_pipeline.feeds.parsing.minutes import IS_GOAL, end_of_minute

LATE_MINUTE, EXTRA_TIME_LIKELY_FROM = 100, 105


def with_extra_time(matches: pl.DataFrame, events: pl.DataFrame, shots: pl.DataFrame) -> pl.DataFrame:
    """Add `has_extra_time`. Where no column says, a plain 93 is extra time in a cup tie and 90+3 in a league."""
    minute = pl.col("minute")
    for_home = pl.when((pl.col("side") == "home") == (pl.col("type") == "goal")).then(1).otherwise(-1)
    of_events = events.group_by("match_id").agg(
        last_event=minute.max(),
        lead=for_home.filter(IS_GOAL, minute <= 90).sum(),
        has_late_goal=(IS_GOAL & (minute > 90)).any(),
    )
    of_both = (
        pl.concat(frame.select("match_id", "minute", "half") for frame in (events, shots))
        .group_by("match_id")
        .agg(last=minute.max(), late_rows=(minute >= LATE_MINUTE).sum(), is_marked=(pl.col("half") > 2).any())
    )
    is_level, has_late_event = pl.col("lead").fill_null(0) == 0, pl.col("last_event").fill_null(0) > 90
    # A second leg goes to extra time without being level, and a league's play-offs go there too.
    is_borne_out = is_level | (pl.col("late_rows") >= 2)
    has_extra_time = (
        pl.when(pl.col("is_marked") | (pl.col("golden_goal") & pl.col("has_late_goal")))
        .then(True)
        .when(pl.col("extra_time").is_not_null())
        .then("extra_time")
        .when(pl.col("kind") == "league")
        .then(has_late_event & (pl.col("last") >= EXTRA_TIME_LIKELY_FROM) & is_borne_out)
        .otherwise(has_late_event | ((pl.col("last") > 90) & is_borne_out))
    )
    facts = matches.join(of_events, on="match_id", how="left").join(of_both, on="match_id", how="left")
    return facts.select(*matches.columns, has_extra_time=has_extra_time.fill_null(False))


def until_golden_goals(
    matches: pl.DataFrame, periods: pl.DataFrame, events: pl.DataFrame, shots: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Each without what follows the minute of a golden goal."""
    goals = events.filter(IS_GOAL, pl.col("period") > 2).join(matches.filter("golden_goal"), on="match_id", how="semi")
    ends = goals.sort("period", "second").unique("match_id", keep="first")
    ends = ends.select("match_id", last_period="period", end=end_of_minute())
    period, last = pl.col("period"), pl.col("last_period")
    periods, events, shots = (
        frame.join(ends, on="match_id", how="left", maintain_order="left").filter((period <= last).fill_null(True))
        for frame in (periods, events, shots)
    )
    is_played = period.ne_missing(last) | (pl.col("second") < pl.col("end"))
    seconds = pl.when(period == last).then("end").otherwise("seconds")
    return periods.with_columns(seconds=seconds), events.filter(is_played), shots.filter(is_played)
