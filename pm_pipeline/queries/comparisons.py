"""One player against another, today and in the years ahead."""

from statistics import NormalDist

import numpy as np
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.queries.lists import impact_of
from pm_pipeline.queries.lookup import Row
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.recruitment.schema import YEARS_AHEAD, Z_80


def projection(warehouse: Warehouse, name: str) -> pl.DataFrame:
    """One row for today and for each of four years ahead: the impact to expect, with its 80% interval."""
    (found,) = impact_of(warehouse, name)
    rows = futures(warehouse, pl.DataFrame([found]), YEARS_AHEAD[-1])
    half = pl.when(pl.col("years_ahead") > 0).then(Z_80 * pl.col("drift"))
    return rows.select(
        "years_ahead", "rating", low=pl.col("rating") - half, high=pl.col("rating") + half, p_playing="p_playing"
    )


def futures(warehouse: Warehouse, players: pl.DataFrame, years: int) -> pl.DataFrame:
    """By player, in order, and year from 0 to `years`: the `rating`, its `drift` from today's, and `p_playing`."""
    if not 0 <= years <= YEARS_AHEAD[-1]:
        raise PlusMinusError(f"Ratings are projected at most {YEARS_AHEAD[-1]} years ahead.")
    later = warehouse.table("projections").rename({"std_error": "drift"}).filter(pl.col("years_ahead") <= years)
    if years and later.is_empty():
        raise PlusMinusError("This warehouse has no projections: `plusminus run` makes them.")
    today = players.select("player_id", years_ahead=0, rating="rating", drift=0.0, p_playing=1.0).unique()
    rows = pl.concat([today, later], how="vertical_relaxed")
    return players.select("player_id").join(rows, on="player_id", maintain_order="left_right")


def compare(warehouse: Warehouse, a: str, b: str, *, years: int = 0) -> pl.DataFrame:
    """The impact of player `a` minus that of `b`, its 95% interval, and the chance that `a` is better.

    There is one row for today, and one for each of up to four `years` ahead.
    """
    first, second = impact_of(warehouse, a, b)
    error = errors_against(warehouse, pl.DataFrame([first]), second).item()
    ours, theirs = (futures(warehouse, pl.DataFrame([row]), years) for row in (first, second))
    difference, errors = (
        ours["rating"] - theirs["rating"],
        (error**2 + ours["drift"] ** 2 + theirs["drift"] ** 2).sqrt(),
    )
    both = {
        f"{column}_{key}": future[column] if column == "rating" else row[column]
        for key, row, future in (("a", first, ours), ("b", second, theirs))
        for column in ("name", "team", "rating")
    }
    gap = {"difference": difference, "low": difference - 1.96 * errors, "high": difference + 1.96 * errors}
    about = {
        "p_a_is_better": chances_above_zero(difference.to_numpy(), errors.to_numpy()),
        "player_id_a": first["player_id"],
        "player_id_b": second["player_id"],
        "is_barely_connected": second["team_id"] in barely_connected(warehouse, first["team_id"]),
        "is_guess": first["is_guess"] or second["is_guess"],
        "years_ahead": ours["years_ahead"],
        "p_playing_a": ours["p_playing"],
        "p_playing_b": theirs["p_playing"],
    }
    return pl.DataFrame(both | gap | about)


def errors_against(warehouse: Warehouse, players: pl.DataFrame, other: Row) -> np.ndarray:
    """Of each one's impact less the other's. They leave out the doubt that the two share, as about their league."""
    for name, player_id, group in players.select("name", "player_id", "comparison_group").iter_rows():
        if player_id == other["player_id"]:
            raise PlusMinusError(f"Both names mean {name}.")
        require_comparable(name, other["name"], group, other["comparison_group"])
    ids = pl.DataFrame({"player_id": [*players["player_id"], other["player_id"]]})
    steps = ids.join(warehouse.table("rating_draws"), on="player_id", maintain_order="left")["draws"]
    draws = steps.explode(empty_as_null=False).to_numpy().astype(float).reshape(ids.height, -1)
    draws /= np.linalg.norm(draws, axis=1, keepdims=True)
    own = players["std_error"].to_numpy()
    return np.sqrt(own**2 + other["std_error"] ** 2 - 2 * (draws[:-1] @ draws[-1]) * own * other["std_error"])


def chances_above_zero(means: np.ndarray, errors: np.ndarray) -> pl.Series:
    return pl.Series(map(NormalDist().cdf, means / errors), dtype=pl.Float64)


def barely_connected(warehouse: Warehouse, team_id: str) -> list[str]:
    """The clubs whose leagues few matches or transfers connect with this one's."""
    clubs = warehouse.table("club_levels").select("team_id", league="known_from")
    far = warehouse.table("league_gaps").filter("is_barely_connected").join(clubs.filter(team_id=team_id), on="league")
    return clubs.join(far, left_on="league", right_on="other_league", how="semi")["team_id"].to_list()


def require_comparable(a: str, b: str, group_a: int, group_b: int) -> None:
    if group_a != group_b:
        raise PlusMinusError(f"{a} and {b} are not comparable: no match or transfer connects their leagues.")
