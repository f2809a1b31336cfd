"""Lists of players."""

import datetime as dt
import re
from collections.abc import Sequence

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.positions import LINE_OF, ROLE_OF, ROLES
from pm_pipeline.names import fold
from pm_pipeline.queries.lookup import Row, among, find_club, find_league, find_player
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.ratings.outputs.activity import with_activity
from pm_pipeline.ratings.schema import FEW_MINUTES

ORDERS = {
    "rating": pl.col("rating"),
    "offence": pl.col("offence"),
    "defence": pl.col("defence"),
    "beyond-club": pl.col("beyond_club"),
    "cheapness": pl.col("usual_value_eur") / pl.col("value_eur"),
}
NEEDS = {
    "ages": "birth dates, so players cannot be chosen by age",
    "values": "market values, so players cannot be chosen by value. `plusminus fetch transfermarkt` brings some",
    "contracts": "contracts that were known on the rating date, so players cannot be chosen by them",
    "roles": "roles such as CB. Choose GK, DF, MF or FW",
}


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
    min_value: float | None = None,
    max_value: float | None = None,
    contract_ends_by: dt.date | None = None,
    include_inactive: bool = False,
    sort: str = "rating",
    as_of: dt.date | None = None,
    limit: int | None = None,
) -> pl.DataFrame:
    """Players by their rating in `model`, the best first, and at most `limit` of them.

    `league` and `club` are a player's latest, and part of a name will do.
    `position` is a line (GK, DF, MF or FW) or a role (CB, FB, DM, CM, AM, W or CF).
    `min_age` and `max_age` are whole years on the rating date. `min_minutes` is 900 unless the data is too short.
    `min_value` and `max_value` are in euros. Like `contract_ends_by`, they leave out players of whom that is not known.
    `include_inactive` keeps those who have stopped playing.
    `sort` is rating, offence, defence, beyond-club or cheapness.
    `as_of` takes the monthly ratings as they stood on that day.
    """
    warehouse.require_model(model)
    order = order_named(sort)
    bounds = [
        ("ages", pl.col("age").ge, min_age),
        ("ages", pl.col("age").le, max_age),
        ("values", pl.col("value_eur").ge, min_value),
        ("values", pl.col("value_eur").le, max_value),
        ("contracts", pl.col("contract_end").le, contract_ends_by),
    ]
    conditions = [pl.col("minutes") >= (warehouse.fit["usual_minutes"] if min_minutes is None else min_minutes)]
    for need, within, bound in (each for each in bounds if each[2] is not None):
        if as_of and need != "ages":
            raise PlusMinusError(f"A list as of an earlier date has no {need}.")
        _require(warehouse, need)
        conditions.append(within(bound))
    choices = (
        [pl.col("league") == find_league(warehouse, name) for name in among(league)],
        [pl.col("team_id") == find_club(warehouse, name)["team_id"] for name in among(club)],
        [_plays(warehouse, name.strip()) for names in among(position) for name in re.split("[,/]", names)],
    )
    everyone = listed(warehouse, model, as_of and history_date(warehouse, model, as_of))
    if everyone.select(ORDERS[order]).to_series().is_null().all():
        raise PlusMinusError(f"These {model} ratings cannot be sorted by {order}: that is not known of any player.")
    found = everyone.filter(
        *conditions, *map(pl.any_horizontal, filter(None, choices)), pl.col("is_active") | include_inactive
    )
    found = found.sort(ORDERS[order], descending=True, nulls_last=True, maintain_order=True).head(limit or found.height)
    return found.select(pl.int_range(1, pl.len() + 1).alias("rank"), pl.all())


def listed(warehouse: Warehouse, model: str = "impact", as_of: dt.date | None = None) -> pl.DataFrame:
    """Everyone with a rating, the best first: today, or on one of the history's dates."""
    return _listed(warehouse, model, as_of) if as_of else warehouse.memo.get(model, lambda: _listed(warehouse, model))


def _listed(warehouse: Warehouse, model: str, as_of: dt.date | None = None) -> pl.DataFrame:
    found = warehouse.query("shortlist", model=model, as_of=as_of)
    if as_of:
        found = with_activity(found, warehouse.table("matches"), as_of)
    weight = pl.col("minutes").clip(1) * (pl.col("is_active") + 1e-6)
    return found.with_columns(
        beyond_club=pl.col("rating") - ((pl.col("rating") * weight).sum() / weight.sum()).over("team_id"),
        is_guess=pl.col("minutes") < FEW_MINUTES,
    )


def impact_of(warehouse: Warehouse, *names: str, likely: Sequence[str] = ()) -> list[Row]:
    """Each one's row of `listed`. Of namesakes, it is the one among the `likely` ids."""
    warehouse.require_model("impact")
    everyone, found = listed(warehouse), []
    for name in names:
        if (rows := everyone.filter(player_id=find_player(warehouse, name, likely))).is_empty():
            raise PlusMinusError(
                f"{name!r} has no current rating, having not played in the window before the rating date."
            )
        found.append(rows.row(0, named=True))
    return found


def history_date(warehouse: Warehouse, model: str, day: dt.date) -> dt.date:
    latest, earliest = warehouse.query("history_date", model=model, day=day).row(0)
    if latest is None:
        raise PlusMinusError(f"There are no {model} ratings as of {day}: the first are of {earliest}.")
    return latest


def _plays(warehouse: Warehouse, name: str) -> pl.Expr:
    code = vocabulary.position(name.lower()) or vocabulary.position(name.lower().removesuffix("s"))
    if code not in LINE_OF:
        raise PlusMinusError(f"The position {name!r} is not one of DF, MF, FW, {', '.join(ROLES)}.")
    if LINE_OF[code] == code:
        return pl.col("position") == code
    _require(warehouse, "roles")
    return pl.col("role") == ROLE_OF[code]


def _require(warehouse: Warehouse, need: str) -> None:
    if not warehouse.fit[f"has_{need}"]:
        raise PlusMinusError(f"The data has no {NEEDS[need]}.")


def order_named(text: str) -> str:
    if (order := fold(text).replace(" ", "-").replace("fense", "fence")) not in ORDERS:
        raise PlusMinusError(f"A list cannot be sorted by {text!r}. It can by: {', '.join(ORDERS)}.")
    return order
