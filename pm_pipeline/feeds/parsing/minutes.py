"""Placing a match report's minutes on the period clock, for feeds that know no seconds."""

import polars as pl

from pm_pipeline.feeds.schema import PERIOD_MINUTES, PERIOD_START_MINUTE

# Within one minute, shots and goals come before changes.
SHOT_SECOND, CHANGE_SECOND = 29.0, 30.0
IS_GOAL = pl.col("type").is_in(["goal", "own_goal"])


def place_on_clock(
    matches: pl.DataFrame, events: pl.DataFrame, shots: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Periods, events and shots, from matches with `has_extra_time`, and rows with `minute` and `added`.

    A period lasts its regulation length, or to the end of the last minute in which anything is recorded.
    """
    matches = matches.select("match_id", "has_extra_time")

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
            frame.join(matches, on="match_id", maintain_order="left")
            .with_columns(period=period)
            .with_columns(second=minutes_gone * 60.0)
            .with_columns(second=pl.col("second") + second)
        )

    is_at_break = pl.col("type").is_in(["off", "on", "retired"]) & (pl.col("second") == 0) & (pl.col("period") > 1)
    events = place(events, pl.when(IS_GOAL).then(SHOT_SECOND).when(is_at_break).then(0.0).otherwise(CHANGE_SECOND))
    shots = place(shots, pl.lit(SHOT_SECOND))
    regulation = matches.join(
        pl.DataFrame({"period": list(PERIOD_MINUTES), "seconds": [60.0 * m for m in PERIOD_MINUTES.values()]}),
        how="cross",
    ).filter((pl.col("period") <= 2) | pl.col("has_extra_time"))
    recorded = (frame.with_columns(seconds=end_of_minute()) for frame in (events, shots))
    lengths = pl.concat(
        frame.select("match_id", pl.col("period").cast(pl.Int32), "seconds") for frame in (regulation, *recorded)
    )
    return lengths.group_by("match_id", "period").max(), events, shots


def end_of_minute() -> pl.Expr:
    return (pl.col("second") // 60 + 1) * 60


def offs_and_ons(events: pl.DataFrame) -> pl.DataFrame:
    """A row that names both players is a whole substitution, whatever its type says of the direction."""
    kind, leaver, entrant = pl.col("type"), pl.col("player_id"), pl.col("player_in_id")
    is_change = kind.is_in(["substitution", "off", "on"])
    is_whole = is_change & entrant.is_not_null() & (leaver.is_not_null() | (kind != "on"))
    first_half = (
        pl.when(is_whole).then(pl.lit("off")).when(kind == "substitution").then(pl.lit("retired")).otherwise(kind)
    )
    player = pl.when(is_change & ~is_whole).then(pl.coalesce(leaver, entrant)).otherwise(leaver)
    return pl.concat(
        [
            events.with_columns(type=first_half, player_id=player),
            events.filter(is_whole).with_columns(type=pl.lit("on"), player_id=entrant),
        ]
    )
