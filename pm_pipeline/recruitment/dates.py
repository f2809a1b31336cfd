"""Impact on the dates that projections are learned from, with who was then still playing."""

import datetime as dt

import polars as pl

from pm_pipeline.ratings.outputs.activity import with_activity

MONTHS_APART, YEARS_BACK = 6, 8
SETTLING = dt.timedelta(days=300)  # until then, ratings move mostly because the data has just begun


def learning_dates(first_match: dt.date, day: dt.date) -> list[dt.date]:
    """Firsts of months, counted back from `day` so that the newest ratings are among them."""
    months = (12 * day.year + day.month - 1 - back for back in range(0, 12 * YEARS_BACK, MONTHS_APART))
    firsts = (dt.date(month // 12, month % 12 + 1, 1) for month in months)
    return sorted({day, *(first for first in firsts if first >= first_match + SETTLING)})


def with_players(
    history: pl.DataFrame, players: pl.DataFrame, played: pl.DataFrame, matches: pl.DataFrame
) -> pl.DataFrame:
    """Adds each player's `birth_date` and `position`, and whether the player `is_active` on each row's date.

    `played` has the `player_id` and `date` of every appearance, in order.
    """
    rows = history.sort("rating_date", "player_id").join_asof(
        played.select("player_id", last_played="date"),
        left_on="rating_date",
        right_on="last_played",
        by="player_id",
        allow_exact_matches=False,
        check_sortedness=False,
    )
    rows = rows.join(players.select("player_id", "birth_date", "position"), on="player_id", maintain_order="left")
    return pl.concat(
        with_activity(each, matches, day) for (day,), each in rows.group_by("rating_date", maintain_order=True)
    )
