"""What a signing would add, and whom to sign."""

import datetime as dt
from collections.abc import Sequence

import numpy as np
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.schema import OTHER_SIDE, SIDES
from pm_pipeline.forecasting.outlook import POINTS
from pm_pipeline.queries.comparisons import barely_connected, chances_above_zero, errors_against, futures
from pm_pipeline.queries.forecasts import forecaster_of
from pm_pipeline.queries.lists import impact_of, top
from pm_pipeline.queries.lookup import Row, among, find_club
from pm_pipeline.queries.squads import in_order_of_giving_way, members, with_present_club
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.spans import CONTRACT_YEARS, MOST_SEASONS

SEASON = 38  # matches
SMALL_CHANGE = 0.1  # in goals per 90
ALL_SWAPS = "all"
KEEPERS_APART = "A goalkeeper and an outfield player cannot be swapped: they are rated in different roles."


def lineup(
    warehouse: Warehouse,
    club: str,
    player_in: str | Sequence[str],
    player_out: str | Sequence[str] | None = None,
    *,
    matches: int | None = None,
    years: int | None = None,
    include_inactive: bool = False,
) -> pl.DataFrame:
    """The goals and points that `club` gains by each swap, with 95% intervals. Several have a last row for them all.

    Each `player_in` replaces the `player_out` in the same place, or else the lowest-rated first choice in that role.
    It is over so many full `matches`, 38 by default, or so many `years`. Later seasons use the projections.
    `include_inactive` allows a player who has stopped playing.
    """
    ours = club_worth(warehouse, find_club(warehouse, club)["team_id"])
    if matches and years:
        raise PlusMinusError("Give a number of matches or of years, but not both.")
    matches = matches or (years * ours["season_length"] if years else SEASON)
    rows = [
        gains(warehouse, ours, pl.DataFrame([entrant]), leaver, matches).select(
            pl.lit(ours["team"]).alias("club"),
            pl.col("name").alias("player_in"),
            pl.lit(leaver["name"]).alias("player_out"),
            pl.lit(matches).alias("matches"),
            *("goals", "error", "is_barely_connected"),
            "is_guess_either",
            player_in_id="player_id",
            player_out_id=pl.lit(leaver["player_id"]),
        )
        for entrant, leaver in swaps(warehouse, ours, among(player_in), among(player_out), include_inactive)
    ]
    found = pl.concat(rows)
    if len(rows) > 1:
        together = found.select(
            pl.col("club", "matches").first(),
            pl.col("goals").sum(),
            (pl.col("error") ** 2).sum().sqrt(),
            pl.col("is_barely_connected", "is_guess_either").any(),
            player_in=pl.lit(ALL_SWAPS),
        )
        found = pl.concat([found, together], how="diagonal")
    return with_points(found, ours).select(
        "club", "player_in", "player_out", "matches", "^goals.*$", "^points.*$", "^is_.*$", "p_upgrade", "^.*_id$"
    )


def replace(
    warehouse: Warehouse,
    player: str,
    *,
    budget: float | None = None,
    years: int = CONTRACT_YEARS,
    league: str | Sequence[str] | None = None,
    position: str | Sequence[str] | None = None,
    min_age: int | None = None,
    max_age: int | None = None,
    min_minutes: int | None = None,
    contract_ends_by: dt.date | None = None,
    limit: int | None = None,
) -> pl.DataFrame:
    """Other clubs' players in the same role, by the points that they would add in place of `player` over `years`.

    `budget` is the highest market value, in euros. `position` looks in another role.
    `league`, `min_age`, `max_age`, `min_minutes`, `contract_ends_by` and `limit` are as in `top`.
    """
    (leaver,) = impact_of(warehouse, player)
    everyone = members(warehouse)
    ours = club_worth(warehouse, with_present_club(pl.DataFrame([leaver]), everyone)["club_id"].item())
    candidates = top(
        warehouse,
        league=league,
        position=position or leaver["role"] or leaver["position"],
        min_age=min_age,
        max_age=max_age,
        min_minutes=min_minutes,
        max_value=budget,
        contract_ends_by=contract_ends_by,
    )
    is_alike = pl.col("position").eq_missing("GK") == (leaver["position"] == "GK")
    if position and candidates.height and candidates.filter(is_alike).is_empty():
        raise PlusMinusError(KEEPERS_APART)
    own = [leaver["player_id"], *everyone.filter(team_id=ours["team_id"])["player_id"]]
    candidates = candidates.filter(
        ~pl.col("player_id").is_in(own),
        is_alike,
        comparison_group=leaver["comparison_group"],
    )
    found = with_points(gains(warehouse, ours, candidates, leaver, years * ours["season_length"]), ours)
    found = found.sort("points", descending=True, maintain_order=True).head(limit or found.height)
    return found.with_columns(
        rank=pl.int_range(1, pl.len() + 1), club=pl.lit(ours["team"]), replaces=pl.lit(leaver["name"])
    )


def swaps(
    warehouse: Warehouse, club: Row, ins: list[str], outs: list[str], include_inactive: bool = False
) -> list[tuple[Row, Row]]:
    """Who comes in, each with who goes out."""
    if not ins or len(outs) > len(ins):
        raise PlusMinusError("Name a player who comes in for each one who goes out.")
    squad = in_order_of_giving_way(members(warehouse).filter(team_id=club["team_id"]))
    entrants, leavers = impact_of(warehouse, *ins), impact_of(warehouse, *outs, likely=squad["player_id"].to_list())
    if squad.is_empty() and not include_inactive:
        raise PlusMinusError(f"Nobody is still playing for {club['team']} in this data.")
    for leaver in leavers:
        if leaver["team_id"] != club["team_id"] and leaver["player_id"] not in squad["player_id"]:
            raise PlusMinusError(f"{leaver['name']} plays for {leaver['team']}, not for {club['team']}.")
    for entrant in entrants[len(outs) :]:
        free = squad.filter(~pl.col("player_id").is_in([each["player_id"] for each in entrants + leavers]))
        rivals = pl.concat(
            [
                free.filter(
                    pl.col(name).eq_missing(entrant[name]), pl.col(name).is_not_null() | pl.col("is_first_choice")
                )
                for name in ("role", "position")
            ]
        )
        if rivals.is_empty():
            raise PlusMinusError(
                f"Nobody at {club['team']} is known to play where {entrant['name']} does: name who goes out."
            )
        leavers.append(rivals.row(0, named=True))
    for player in entrants + leavers:
        if [each["player_id"] for each in entrants + leavers].count(player["player_id"]) > 1:
            raise PlusMinusError(f"{player['name']} is named twice.")
        if not (player["is_active"] or include_inactive):
            raise PlusMinusError(
                f"{player['name']} has not played since {player['last_played']}, and counts as having stopped."
            )
    for entrant, leaver in zip(entrants, leavers, strict=True):
        if entrant["player_id"] in squad.filter("is_first_choice")["player_id"]:
            raise PlusMinusError(f"{entrant['name']} is already a first choice at {club['team']}.")
        if None not in (positions := [entrant["position"], leaver["position"]]) and positions.count("GK") == 1:
            raise PlusMinusError(KEEPERS_APART)
    return list(zip(entrants, leavers, strict=True))


def gains(warehouse: Warehouse, club: Row, entrants: pl.DataFrame, leaver: Row, matches: int) -> pl.DataFrame:
    """Adds the `goals` that each would gain over the leaver, and their `error`.

    Each season takes the ratings expected at its start. Where age has ended a career, a newcomer has the place, and is
    taken to be no better: nobody is worth more for retiring.
    """
    if not 0 < matches <= MOST_SEASONS * club["season_length"]:
        raise PlusMinusError(
            f"A swap is judged over at most {MOST_SEASONS} seasons, of {club['season_length']} matches each."
        )
    by_season = np.diff([*range(0, matches, club["season_length"]), matches])

    def totals(players: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        rows = futures(warehouse, players, len(by_season) - 1)
        lost = (rows["rating"] - club["newcomer"]).clip(0) * (1 - rows["p_playing"])
        worth, drift = rows["rating"] - lost, rows["drift"]
        return worth.to_numpy().reshape(-1, len(by_season)) @ by_season, drift.to_numpy().reshape(
            -1, len(by_season)
        ) @ by_season

    (goals, drift), (goals_lost, leavers_drift) = totals(entrants), totals(pl.DataFrame([leaver]))
    return entrants.with_columns(
        goals=goals - goals_lost,
        error=np.sqrt((matches * errors_against(warehouse, entrants, leaver)) ** 2 + drift**2 + leavers_drift**2),
        is_guess_either=pl.col("is_guess") | leaver["is_guess"],
        is_barely_connected=pl.col("team_id").is_in(barely_connected(warehouse, club["team_id"])),
    )


def with_points(rows: pl.DataFrame, club: Row) -> pl.DataFrame:
    """From `goals` and their `error`: goals and points with 95% intervals, and the chance of a gain if it can tell."""
    goals, half = pl.col("goals"), 1.96 * pl.col("error")
    can_tell = ~pl.col("is_guess_either") & ~(pl.col("is_barely_connected") & (goals.abs() < half))
    ends = {"": goals, "_low": goals - half, "_high": goals + half}
    return rows.with_columns(
        **{f"goals{end}": each for end, each in ends.items()},
        **{f"points{end}": club["points_per_goal"] * each for end, each in ends.items()},
        p_upgrade=pl.when(can_tell).then(chances_above_zero(rows["goals"].to_numpy(), rows["error"].to_numpy())),
    ).drop("error")


def club_worth(warehouse: Warehouse, team_id: str) -> Row:
    return clubs_worth(warehouse, [team_id]).row(0, named=True)


def clubs_worth(warehouse: Warehouse, team_ids: list[str]) -> pl.DataFrame:
    """Their `club_levels`, `season_length`, and the `points_per_goal` of a gain, home and away against their league."""
    forecaster, present = forecaster_of(warehouse), warehouse.query("league_clubs")
    clubs = forecaster.levels.filter(pl.col("team_id").is_in(team_ids))
    # A club that is in no league meets its own like.
    games = clubs.select("team_id", "league", "strength").join(
        present.rename({"team_id": "rival"}), on="league", how="left", maintain_order="left_right"
    )
    games = games.with_columns(pl.col("rival").fill_null(pl.col("team_id")))

    def points(side: str, change: float) -> np.ndarray:
        ours = {f"{side}_team_id": pl.col("team_id"), f"{side}_strength": pl.col("strength") + change}
        matchups = forecaster.matchups(
            games.with_columns(**ours, **{f"{OTHER_SIDE[side]}_team_id": "rival"}, is_neutral=False)
        )
        return forecaster.probit.chances(matchups.outlook, matchups.has_home) @ POINTS[:, SIDES.index(side)]

    slopes = sum(points(side, SMALL_CHANGE) - points(side, -SMALL_CHANGE) for side in OTHER_SIDE) / (4 * SMALL_CHANGE)
    worth = (
        games.with_columns(points_per_goal=slopes)
        .group_by("team_id")
        .agg(pl.col("points_per_goal").mean(), pl.col("season_length").first().fill_null(SEASON).clip(SEASON))
    )
    return clubs.join(worth, on="team_id", maintain_order="left")
