"""Questions about players."""

import datetime as dt
from typing import NamedTuple

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.queries.lookup import find_club, find_player
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.ratings.schema import FEW_MINUTES


class Profile(NamedTuple):
    ratings: pl.DataFrame  # one row for each model
    history: pl.DataFrame
    on_off: pl.DataFrame
    inseparable: pl.DataFrame  # team-mates whom results cannot tell from this player


def player(warehouse: Warehouse, name: str) -> Profile:
    """A player's ratings with their parts, their history, on/off figures, and inseparable team-mates.

    `name` is a name or a part of one, in any case and with or without accents, or an id. So it is in every question.
    """
    ids = [find_player(warehouse, name)]
    ratings, inseparable = (
        warehouse.query("ratings_of", players=ids),
        warehouse.query("pairs_of", players=ids, clubs=[]),
    )
    return Profile(ratings, histories(warehouse, ids), on_off(warehouse, ids), inseparable.filter("is_inseparable"))


def on_off(warehouse: Warehouse, player_ids: list[str]) -> pl.DataFrame:
    return warehouse.query("on_off_of", players=player_ids, few=FEW_MINUTES)


def histories(warehouse: Warehouse, player_ids: list[str]) -> pl.DataFrame:
    """One row per player and date, with a column for each model, and impact's error, offence, defence and parts."""
    rows, keys = warehouse.query("history_of", players=player_ids), ["player_id", "rating_date"]
    others = [model for model in warehouse.units if model != "impact"]
    for model in others:
        theirs = warehouse.query("model_history_of", players=player_ids, model=model).rename({"rating": model})
        rows = rows.join(theirs, on=keys, how="left")
    return rows.select(
        "rating_date",
        "team",
        "league",
        pl.col("rating").alias("impact"),
        "std_error",
        "offence",
        "defence",
        *others,
        "^from_.*$",
        "player_id",
        "team_id",
    ).sort(keys)


def change(warehouse: Warehouse, name: str, since: dt.date, until: dt.date | None = None) -> pl.DataFrame:
    """One row per part of their impact, and for the whole: on `since`, on `until` or now, and the change."""
    history = histories(warehouse, [find_player(warehouse, name)])
    then, now = (history.filter(pl.col("rating_date") <= day).tail(1) for day in (since, until or dt.date.max))
    if then.is_empty() or now.is_empty():
        first = f": their first is of {history['rating_date'][0]}" if history.height else ""
        raise PlusMinusError(f"{name!r} has no rating as of {min(since, until or since)}{first}.")
    parts = history.select("^from_.*$", "impact").columns
    found = pl.DataFrame({"part": parts, "before": then.select(parts).row(0), "after": now.select(parts).row(0)})
    return found.with_columns(
        change=pl.col("after") - pl.col("before"), since=then["rating_date"][0], until=now["rating_date"][0]
    )


def pairs(warehouse: Warehouse, *names: str, club: str | None = None) -> pl.DataFrame:
    """How team-mates do together beyond their own ratings: the pairs of `club`, or of one or two `names`."""
    if len(names) > 2 or bool(names) == bool(club):
        raise PlusMinusError("Name one player, two team-mates, or a club.")
    ids = [find_player(warehouse, name) for name in names]
    found = warehouse.query("pairs_of", players=ids[:1], clubs=[find_club(warehouse, club)["team_id"]] if club else [])
    return found.filter(partner_id=ids[1]) if ids[1:] else found


def leagues(warehouse: Warehouse, model: str = "impact") -> pl.DataFrame:
    """Each league's average player against the average league, in the ratings of `model`."""
    warehouse.require_model(model)
    return warehouse.query("leagues", model=model)
