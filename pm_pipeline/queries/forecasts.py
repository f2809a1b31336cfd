"""Questions about matches and seasons that have not been played."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.schema import SIDES, TEAM_SIZE
from pm_pipeline.forecasting.lineups import with_team_news
from pm_pipeline.queries.comparisons import require_comparable
from pm_pipeline.queries.lists import impact_of
from pm_pipeline.queries.lookup import Row, among, find_club, find_league, find_player
from pm_pipeline.queries.warehouse import Warehouse

if TYPE_CHECKING:
    from pm_pipeline.forecasting.forecaster import Forecaster

NEW_PLAYER = "new"
SHOWN = ("p_home", "p_draw", "p_away", "home_goals", "away_goals", "p_over_2_5", "p_both_score", "is_barely_connected")


class Prediction(tuple[pl.DataFrame, pl.DataFrame]):
    """It unpacks to the `result`, which is one row, and the `scorelines`, likeliest first."""

    result: pl.DataFrame
    scorelines: pl.DataFrame
    lineups: pl.DataFrame  # each player's chance of starting, by side

    def __new__(cls, result: pl.DataFrame, scorelines: pl.DataFrame, lineups: pl.DataFrame) -> "Prediction":
        found = super().__new__(cls, (result, scorelines))
        found.result, found.scorelines, found.lineups = result, scorelines, lineups
        return found


def forecaster_of(warehouse: Warehouse) -> "Forecaster":
    from pm_pipeline.forecasting.forecaster import Forecaster  # SciPy would slow every other question

    warehouse.require_model("impact")
    effects = warehouse.table("effects").filter(model="impact")
    return Forecaster(warehouse.table("club_levels"), effects, warehouse.table("league_gaps"))


def predict(
    warehouse: Warehouse,
    home: str,
    away: str,
    *,
    home_lineup: Sequence[str] = (),
    away_lineup: Sequence[str] = (),
    without: Sequence[str] = (),
    neutral: bool = False,
) -> Prediction:
    """The chances and scorelines of a match between the clubs `home` and `away`, on `neutral` ground or not.

    Each side has its expected line-up: for the listed fixture between them, or else for its next match.
    `home_lineup` and `away_lineup` name up to eleven who start, with `new` for a player new to the data.
    `without` names players of either club who do not.
    """
    from pm_pipeline.forecasting.forecaster import scorelines

    forecaster, clubs = (
        forecaster_of(warehouse),
        {"home": find_club(warehouse, home), "away": find_club(warehouse, away)},
    )
    if (host := clubs["home"]) == (guest := clubs["away"]):
        raise PlusMinusError(f"Both names mean {host['team']}.")
    ids = {f"{side}_team_id": clubs[side]["team_id"] for side in SIDES}
    listed = (
        warehouse.table("fixture_forecasts")
        .filter(**ids)
        .sort(~(pl.col("is_next_for_home") | pl.col("is_next_for_away")), maintain_order=True)
    )
    if listed.is_empty():
        require_comparable(host["team"], guest["team"], host["comparison_group"], guest["comparison_group"])
    squads = warehouse.query("expected_lineups", clubs=list(ids.values()))
    out = [find_player(warehouse, name, squads["player_id"]) for name in among(without)]
    if strangers := [name for name, each in zip(among(without), out, strict=True) if each not in squads["player_id"]]:
        raise PlusMinusError(f"{strangers[0]!r} has not played for {host['team']} or {guest['team']} lately.")
    lineups, row = [], {f"{side}_team": clubs[side]["team"] for side in SIDES} | ids | {"is_neutral": neutral}
    for side, names in zip(SIDES, (home_lineup, away_lineup), strict=True):
        club, is_next = clubs[side], listed.is_empty() or listed[f"is_next_for_{side}"][0]
        squad = squads.filter(team_id=club["team_id"]).with_columns(chance="p_next" if is_next else "p_later")
        lineups.append(_lineup(warehouse, club, squad, among(names), out).select(pl.lit(side).alias("side"), pl.all()))
        over_newcomers = (lineups[-1]["rating"] - club["newcomer"]).dot(lineups[-1]["chance"]) or 0
        row[f"{side}_strength"] = club["stays_behind"] + TEAM_SIZE * club["newcomer"] + over_newcomers
    both = pl.concat(lineups)
    if (twice := both.filter(chance=1).filter(pl.col("player_id").is_duplicated())).height:
        raise PlusMinusError(f"{twice['name'][0]} cannot start for both sides.")
    result, scores = forecaster.forecast(pl.DataFrame([row]))
    return Prediction(result.select("home_team", "away_team", *SHOWN), scorelines(scores).drop("row"), both)


def _lineup(warehouse: Warehouse, club: Row, squad: pl.DataFrame, names: list[str], out: list[str]) -> pl.DataFrame:
    rated = (
        impact_of(warehouse, *named, likely=squad["player_id"].to_list())
        if (named := [name for name in names if name.lower() != NEW_PLAYER])
        else []
    )
    starting = {row["player_id"] for row in rated}
    if len(names) > TEAM_SIZE or len(starting) < len(rated):
        raise PlusMinusError(f"The line-up of {club['team']} must be at most eleven different players.")
    for row in rated:
        require_comparable(row["name"], club["team"], row["comparison_group"], club["comparison_group"])
        if row["player_id"] in out:
            raise PlusMinusError(f"{row['name']} cannot both start and be left out.")
    if len(names) < TEAM_SIZE and sum(row["position"] == "GK" for row in rated) > 1:
        raise PlusMinusError(f"The line-up of {club['team']} has more than one goalkeeper.")
    squad = squad.select("name", "position", "role", "chance", "rating", "is_suspended", "player_id")
    guests = [
        row | {"chance": 0.0, "is_suspended": False} for row in rated if row["player_id"] not in squad["player_id"]
    ]
    squad = with_team_news(
        pl.concat([squad, pl.DataFrame(guests, squad.schema)]),
        starting,
        set(out) & set(squad["player_id"]),
        len(names) - len(rated),
    )
    return squad.filter(pl.col("chance") > 0).sort(-pl.col("chance"), "player_id")


def fixtures(warehouse: Warehouse, *, league: str | Sequence[str] = (), club: str | Sequence[str] = ()) -> pl.DataFrame:
    """The forecast of every listed match that has not been played, or of those of some leagues or clubs."""
    found = warehouse.table("fixture_forecasts")
    if leagues := [find_league(warehouse, name, found["league"]) for name in among(league)]:
        found = found.filter(pl.col("league").is_in(leagues))
    if clubs := [find_club(warehouse, name)["team_id"] for name in among(club)]:
        found = found.filter(pl.col("home_team_id").is_in(clubs) | pl.col("away_team_id").is_in(clubs))
    return found


class Season(NamedTuple):
    table: pl.DataFrame  # its rows of `season_forecasts`
    note: str  # on which matches were simulated


def season(warehouse: Warehouse, league: str) -> Season:
    """The final table of a league's latest season, over 10,000 simulations of its remaining matches."""
    formats = warehouse.table("season_formats")
    name = find_league(warehouse, league, formats["league"])
    if (its := formats.filter(league=name)).is_empty():
        raise PlusMinusError(f"{name} has no season to simulate: `plusminus run` may be due.")
    if not its["is_simulated"].item():
        raise PlusMinusError(f"{name} {its['season'].item()}: {its['note'].item()}")
    return Season(warehouse.table("season_forecasts").filter(league=name), its["note"].item())
