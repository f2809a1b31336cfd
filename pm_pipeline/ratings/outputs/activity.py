"""Who is still playing."""

import datetime as dt

import polars as pl

LONGEST_PAUSE = dt.timedelta(days=300)  # about a whole season


def with_activity(players: pl.DataFrame, matches: pl.DataFrame, day: dt.date) -> pl.DataFrame:
    """Adds `is_active` on `day` to rows with `league` and `last_played`.

    Where a whole league's data has stopped, its players have not: they are judged as at its last match.
    """
    ends = matches.filter(pl.col("date") < day).group_by("league").agg(judged_on=pl.col("date").max())
    stopped = ends.filter(pl.col("judged_on") < day - LONGEST_PAUSE)
    is_active = pl.col("last_played").is_between(pl.col("judged_on").fill_null(day) - LONGEST_PAUSE, day, "left")
    found = players.join(stopped, on="league", how="left", maintain_order="left")
    return found.with_columns(is_active=is_active.fill_null(False)).drop("judged_on")
