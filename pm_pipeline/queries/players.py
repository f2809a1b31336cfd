"""Questions about players."""

import datetime as dt
from collections.abc import Collection, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.positions import LINE_OF
from pm_pipeline.queries.lookup import Row, among, find_club, find_league, find_player
from pm_pipeline.queries.warehouse import Warehouse


class Profile(NamedTuple):
    ratings: pl.DataFrame  # one row for each model
    history: pl.DataFrame
    on_off: pl.DataFrame
    inseparable: pl.DataFrame  # team-mates they cannot be told apart from


class LeagueGap(NamedTuple):
    std_error: float = 0.0
    is_barely_connected: bool = False


def top(
    warehouse: Warehouse,
    *,
    model: str = "impact",
    league: str | Sequence[str] | None = None,
    club: str | Sequence[str] | None = None,
    position: str | Sequence[str] | None = None,
    min_age: int | None = None,
    max_age: int | None = None,
    min_minutes: int | None = None,
    as_of: dt.date | None = None,
    limit: int | None = None,
) -> pl.DataFrame:
    """Players by their rating in `model`, the best first, and at most `limit` of them.

    `league` and `club` are a player's latest, and part of a name will do. `position` is GK, DF, MF or FW.
    `min_age` and `max_age` are whole years on the rating date. `min_minutes` is 900 unless the data is too short.
    `as_of` takes the monthly ratings as they stood on that day.
    """
    warehouse.require_model(model)
    if (min_age, max_age) != (None, None) and not warehouse.fit["has_ages"]:
        raise PlusMinusError("The data has no birth dates, so players cannot be chosen by age.")
    positions = {
        name: LINE_OF.get(vocabulary.position(name.lower().removesuffix("s")) or "") for name in among(position)
    }
    if unknown := [name for name, code in positions.items() if not code]:
        raise PlusMinusError(f"The position {unknown[0]!r} is not one of GK, DF, MF or FW.")
    found = warehouse.query(
        "shortlist",
        model=model,
        leagues=[find_league(warehouse, name) for name in among(league)],
        clubs=[find_club(warehouse, name)["team_id"] for name in among(club)],
        positions=list(positions.values()),
        min_age=min_age,
        max_age=max_age,
        min_minutes=warehouse.fit["usual_minutes"] if min_minutes is None else min_minutes,
        as_of=as_of and history_date(warehouse, model, as_of),
    )
    return found if limit is None else found.head(limit)


def history_date(warehouse: Warehouse, model: str, day: dt.date) -> dt.date:
    latest, earliest = warehouse.query("history_date", model=model, day=day).row(0)
    if latest is None:
        raise PlusMinusError(f"There are no {model} ratings as of {day}: the first are of {earliest}.")
    return latest


def player(warehouse: Warehouse, name: str) -> Profile:
    """Their ratings with their parts, their history, their on/off figures, and who they cannot be told apart from.

    `name` is a name or a part of one, in any case and with or without accents, or an id. So it is in every question.
    """
    ids = [find_player(warehouse, name)]
    ratings, on_off = (warehouse.query(each, players=ids) for each in ("ratings_of", "on_off_of"))
    inseparable = warehouse.query("pairs_of", players=ids, clubs=[]).filter("is_inseparable")
    return Profile(ratings, histories(warehouse, ids), on_off, inseparable)


def histories(warehouse: Warehouse, player_ids: list[str]) -> pl.DataFrame:
    """One row per player and date, with a column for each model, and impact's error, offence, defence and parts."""
    rows, keys = warehouse.query("history_of", players=player_ids), ["player_id", "rating_date"]
    others = [model for model in warehouse.units if model != "impact"]
    return (
        rows.filter(model="impact")
        .join(rows.pivot("model", on_columns=others, index=keys, values="rating"), on=keys, how="left")
        .select(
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
        )
        .sort(keys)
    )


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


def compare(warehouse: Warehouse, a: str, b: str) -> pl.DataFrame:
    """One row: the impact of player `a` minus that of `b`, its 95% interval, and the chance that `a` is better."""
    first, second = (impact_of(warehouse, name) for name in (a, b))
    difference, error = difference_between(warehouse, first, second)
    both = {
        f"{column}_{key}": row[column]
        for key, row in (("a", first), ("b", second))
        for column in ("name", "team", "rating")
    }
    gap = {"difference": difference, "low": difference - 1.96 * error, "high": difference + 1.96 * error}
    ids = {"player_id_a": first["player_id"], "player_id_b": second["player_id"]}
    return pl.DataFrame(
        [
            both
            | gap
            | {"p_a_is_better": NormalDist().cdf(difference / error)}
            | ids
            | {"is_barely_connected": league_gap(warehouse, first["team_id"], second["team_id"]).is_barely_connected}
        ]
    )


def impact_of(warehouse: Warehouse, name: str, likely: Collection[str] = ()) -> Row:
    warehouse.require_model("impact")
    rows = warehouse.query("ratings_of", players=[find_player(warehouse, name, likely)]).filter(model="impact")
    if rows.is_empty():
        raise PlusMinusError(f"{name!r} has no current rating: they did not play in the window before the rating date.")
    return rows.row(0, named=True)


def difference_between(warehouse: Warehouse, first: Row, second: Row) -> tuple[float, float]:
    """With its standard error, which leaves out the doubt that they share, as about their league."""
    if first["player_id"] == second["player_id"]:
        raise PlusMinusError(f"Both names mean {first['name']}.")
    require_comparable(first["name"], second["name"], first["comparison_group"], second["comparison_group"])
    draws = warehouse.table("rating_draws")
    a, b = (draws.filter(player_id=row["player_id"])["draws"][0].to_numpy().astype(float) for row in (first, second))
    shared = a @ b / np.sqrt((a @ a) * (b @ b)) * first["std_error"] * second["std_error"]
    return first["rating"] - second["rating"], float(
        np.sqrt(first["std_error"] ** 2 + second["std_error"] ** 2 - 2 * shared)
    )


def league_gap(warehouse: Warehouse, team_id: str, other_team_id: str) -> LeagueGap:
    """How well the gap between two clubs' leagues is known."""
    leagues = dict(warehouse.table("club_levels").select("team_id", "known_from").rows())
    gaps = warehouse.table("league_gaps").filter(
        pl.col("league").eq_missing(leagues.get(team_id)), pl.col("other_league").eq_missing(leagues.get(other_team_id))
    )
    return LeagueGap(*gaps.select(LeagueGap._fields).row(0)) if gaps.height else LeagueGap()


def require_comparable(a: str, b: str, group_a: int, group_b: int) -> None:
    if group_a != group_b:
        raise PlusMinusError(f"{a} and {b} are not comparable: no match or transfer connects their leagues.")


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
