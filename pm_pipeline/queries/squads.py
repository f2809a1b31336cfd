"""A club's squad, role by role against its league."""

from typing import NamedTuple

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.positions import ROLES
from pm_pipeline.feeds.schema import POSITIONS
from pm_pipeline.queries.lists import listed
from pm_pipeline.queries.lookup import find_club
from pm_pipeline.queries.warehouse import Warehouse

NO_ROLE = "unknown"
ORDER = (*ROLES, *POSITIONS[1:], NO_ROLE)
PROVEN_MINUTES = 900
LEAST_PLACES = 0.5  # in the eleven: a club that hardly uses a role is not weak in it


class Squad(NamedTuple):
    roles: pl.DataFrame
    players: pl.DataFrame


def squad(warehouse: Warehouse, club: str) -> Squad:
    """A club's `roles`, each against the same role in its league, and the `players` who may start for it.

    Where the data has no roles, they are lines, such as DF.
    """
    warehouse.require_model("impact")
    ours, everyone = find_club(warehouse, club), members(warehouse)
    if (players := everyone.filter(team_id=ours["team_id"])).is_empty():
        raise PlusMinusError(f"Nobody is still playing for {ours['team']} in this data.")
    return Squad(by_role(warehouse, everyone).filter(team_id=ours["team_id"]), players)


def members(warehouse: Warehouse) -> pl.DataFrame:
    """Every club's active players, with their expected share of starts. A dated transfer has moved them.

    A role's first choices are its likeliest starters, as many as the places that it usually has in the eleven.
    """
    return warehouse.memo.get(members, lambda: _members(warehouse))


def _members(warehouse: Warehouse) -> pl.DataFrame:
    chances = warehouse.table("expected_lineups").select("team_id", "player_id", p_start="p_later")
    chances = chances.join(warehouse.table("club_levels").select("team_id", "team", "league"), on="team_id")
    rows = listed(warehouse).filter("is_active").drop("team_id", "team", "league").join(chances, on="player_id")
    chance, role = pl.col("p_start"), ("team_id", "role")
    # A reserve who was given the last match looks like a new regular, so a role's places go more to proven players.
    claim = chance * pl.col("minutes").clip(1) / (pl.col("minutes") + PROVEN_MINUTES)
    return (
        rows.with_columns(role=pl.coalesce("role", "position", pl.lit(NO_ROLE)))
        .with_columns(p_start=(claim * chance.sum().over(role) / claim.sum().over(role)).fill_nan(0).clip(0, 1))
        .sort("team_id", pl.col("role").cast(pl.Enum(ORDER)), -chance, "player_id")
        .with_columns(is_first_choice=(chance.cum_count() <= chance.sum() + 1 - LEAST_PLACES).over(role))
    )


def by_role(warehouse: Warehouse, players: pl.DataFrame) -> pl.DataFrame:
    """One row per club and role. Each of the `members` counts by the chance of starting."""

    def mean(name: str, weight: str) -> pl.Expr:
        return (
            (pl.col(name) * pl.col(weight)).sum() / pl.col(weight).filter(pl.col(name).is_not_null()).sum()
        ).fill_nan(None)

    share = pl.col("p_start") / pl.col("p_start").sum()
    roles = players.group_by("team_id", "team", "league", "role", maintain_order=True).agg(
        places=pl.col("p_start").sum(),
        rating=mean("rating", "p_start"),
        std_error=((share * pl.col("std_error")) ** 2).sum().sqrt(),
        depth=(~pl.col("is_guess")).sum(),
        age=mean("age", "p_start"),
        first_choices=pl.col("name").filter("is_first_choice"),
    )
    is_used, gap = (pl.col("places") >= LEAST_PLACES) & (pl.col("role") != NO_ROLE), pl.col("gap")
    present = roles.join(warehouse.query("league_clubs"), on=["team_id", "league"], how="semi", maintain_order="left")
    leagues = (
        present.filter(is_used).group_by("league", "role").agg(league_rating=mean("rating", "places"), clubs=pl.len())
    )
    roles = roles.join(leagues, on=["league", "role"], how="left", maintain_order="left")
    is_present = pl.col("team_id").is_in(present["team_id"].implode())
    ranked = pl.when(is_used & is_present).then(
        pl.col("rating").rank("min", descending=True).over("league", "role", is_used & is_present)
    )
    return (
        roles.with_columns(gap=pl.col("rating") - pl.col("league_rating"), rank=ranked)
        .with_columns(low=gap - 1.96 * pl.col("std_error"), high=gap + 1.96 * pl.col("std_error"))
        .with_columns(is_weakest=(is_used & (gap == gap.filter(is_used).min().over("team_id"))).fill_null(False))
        .drop("std_error")
    )


def in_order_of_giving_way(players: pl.DataFrame) -> pl.DataFrame:
    """Of `members`: first choices, the lowest rated first; and then the others, the likeliest starter first."""
    is_first = pl.col("is_first_choice")
    return players.sort(~is_first, pl.when(is_first).then("rating").otherwise(-pl.col("p_start")), "player_id")


def with_present_club(players: pl.DataFrame, everyone: pl.DataFrame) -> pl.DataFrame:
    """Adds `club_id`: where each last played, unless the `members` show a transfer since."""
    clubs = everyone.drop_nulls("league").unique("player_id", keep="first").select("player_id", club_id="team_id")
    return players.join(clubs, on="player_id", how="left", maintain_order="left").with_columns(
        pl.col("club_id").fill_null(pl.col("team_id"))
    )
