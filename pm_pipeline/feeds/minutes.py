"""Placing a match report's minutes on the period clock, for feeds that know no seconds."""

import polars as pl

from pm_pipeline.feeds.schema import PERIOD_MINUTES, PERIOD_START_MINUTE

# Within one minute, shots and goals come before changes.
SHOT_SECOND, CHANGE_SECOND = 29.0, 30.0
EXTRA_TIME_CERTAIN_FROM = 105


def place_on_clock(
    matches: pl.DataFrame, events: pl.DataFrame, shots: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Periods, events and shots, from events and shots that have `minute`, `added` and `is_substitution`.

    A period lasts its regulation length, or to the end of the last minute in which anything is recorded.
    """
    stamps = pl.concat(frame.select("match_id", "minute", "added") for frame in (events, shots))
    has_extra_time = _has_extra_time(matches, stamps)

    def place(frame: pl.DataFrame, second: pl.Expr) -> pl.DataFrame:
        minute = pl.col("minute")
        period = (
            pl.when(minute <= 45).then(1)
            .when((minute <= 90) | ~pl.col("has_extra_time")).then(2)
            .when(minute <= 105).then(3)
            .otherwise(4)
        )  # fmt: skip
        minutes_gone = minute + pl.col("added") - 1 - pl.col("period").replace_strict(PERIOD_START_MINUTE)
        return (
            frame.join(has_extra_time, on="match_id", maintain_order="left")
            .with_columns(period=period)
            .with_columns(second=minutes_gone * 60.0)
            .with_columns(second=pl.col("second") + second)
        )

    is_at_break = pl.col("is_substitution") & (pl.col("second") == 0) & (pl.col("period") > 1)
    is_goal = pl.col("type").is_in(["goal", "own_goal"])
    events = place(events, pl.when(is_goal).then(SHOT_SECOND).when(is_at_break).then(0.0).otherwise(CHANGE_SECOND))
    shots = place(shots, pl.lit(SHOT_SECOND))
    regulation = has_extra_time.join(
        pl.DataFrame({"period": list(PERIOD_MINUTES), "seconds": [60.0 * m for m in PERIOD_MINUTES.values()]}),
        how="cross",
    ).filter((pl.col("period") <= 2) | pl.col("has_extra_time"))
    recorded = (frame.with_columns(seconds=(pl.col("second") // 60 + 1) * 60) for frame in (events, shots))
    lengths = pl.concat(
        frame.select("match_id", pl.col("period").cast(pl.Int32), "seconds") for frame in (regulation, *recorded)
    )
    return lengths.group_by("match_id", "period").max(), events, shots


def _has_extra_time(matches: pl.DataFrame, stamps: pl.DataFrame) -> pl.DataFrame:
    """A plain 93 is extra time in a cup tie or beside a `90+2`. In a league it is how some write 90+3."""
    seen = stamps.group_by("match_id").agg(
        last=pl.col("minute").max(), writes_added=((pl.col("added") > 0) & (pl.col("minute") >= 90)).any()
    )
    is_meant = (pl.col("kind") != "league") | pl.col("writes_added") | (pl.col("last") >= EXTRA_TIME_CERTAIN_FROM)
    return (
        matches.unique("match_id", keep="first")
        .join(seen, on="match_id", how="left")
        .select("match_id", has_extra_time=((pl.col("last") > 90) & is_meant).fill_null(False))
    )
