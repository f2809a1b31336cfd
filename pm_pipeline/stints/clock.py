"""From a period and second, on which 46:30 can occur twice, to two times that only run forward."""

import polars as pl

from pm_pipeline.feeds.schema import PERIOD_MINUTES, PERIOD_START_MINUTE

JUST_AFTER_KICK_OFF = 0.001  # seconds: a goal "at" a restart follows the changes made in the break


def period_spans(periods: pl.DataFrame) -> pl.DataFrame:
    """Each period's length, and the seconds played before it."""
    spans = periods.filter(pl.col("seconds") > 0, pl.col("seconds").is_finite()).sort("match_id", "period")
    return spans.with_columns(pl.col("seconds").round(3)).with_columns(
        before=pl.col("seconds").cum_sum().shift(fill_value=0).over("match_id")
    )


def with_times(rows: pl.DataFrame, spans: pl.DataFrame, earliest: float = 0.0) -> pl.DataFrame:
    """Add `elapsed`, the minutes played; `clock`, on which the halves end at exactly 45 and 90; and `minute`, as 45+2.

    A time outside its period is moved to the period's edge. A row in a period never played is dropped.
    """
    second = pl.col("second").fill_nan(0).clip(earliest, pl.col("seconds"))
    regulation = pl.col("period").replace_strict(PERIOD_MINUTES)
    last_minute = pl.min_horizontal((regulation - 1) * 60, pl.col("seconds") * (regulation - 1) / regulation)
    into_period = (
        pl.when(second <= last_minute)
        .then(second / last_minute * (regulation - 1))
        .otherwise(regulation - 1 + (second - last_minute) / (pl.col("seconds") - last_minute))
    )
    begun, start = (second / 60).ceil().clip(1).cast(int), pl.col("period").replace_strict(PERIOD_START_MINUTE)
    added = pl.when(begun > regulation).then(begun - regulation)
    return (
        rows.join(spans, on=["match_id", "period"], maintain_order="left")
        .with_columns(
            elapsed=(pl.col("before") + second).round(3) / 60,
            clock=start + into_period,
            minute=pl.concat_str(start + begun.clip(None, regulation), added, separator="+", ignore_nulls=True),
        )
        .drop("seconds", "before")
    )
