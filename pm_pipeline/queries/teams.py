"""Questions about line-ups, answered with impact as the backtest scores it."""

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.schema import OTHER_SIDE
from pm_pipeline.queries.forecasts import forecaster_of
from pm_pipeline.queries.lookup import find_club
from pm_pipeline.queries.players import difference_between, impact_of, league_gap
from pm_pipeline.queries.warehouse import Warehouse

IMPACT = pl.col("offence") + pl.col("defence")


def lineup(
    warehouse: Warehouse, club: str, player_in: str, player_out: str | None = None, *, matches: int = 38
) -> pl.DataFrame:
    """One row: the goals and points that `club` gains over `matches` full games by one swap, with 95% intervals.

    `player_in` replaces `player_out`: by default, the lowest rated in their position in the club's latest eleven.
    """
    forecaster, ours, entrant = forecaster_of(warehouse), find_club(warehouse, club), impact_of(warehouse, player_in)
    elevens = warehouse.query("latest_elevens")
    eleven = elevens.filter(team_id=ours["team_id"])
    if entrant["player_id"] in eleven["player_id"]:
        raise PlusMinusError(f"{entrant['name']} is already in the latest eleven of {ours['team']}.")
    rivals = eleven.filter(pl.col("position").eq_missing(entrant["position"])).sort(IMPACT)
    if not player_out and rivals.is_empty():
        raise PlusMinusError(f"Nobody in the latest eleven of {ours['team']} plays their position: name who goes out.")
    leaver = impact_of(warehouse, player_out or rivals["player_id"][0])
    if leaver["team_id"] != ours["team_id"] and leaver["player_id"] not in eleven["player_id"]:
        raise PlusMinusError(f"{leaver['name']} plays for {leaver['team']}, not for {ours['team']}.")
    if None not in (positions := [entrant["position"], leaver["position"]]) and positions.count("GK") == 1:
        raise PlusMinusError("A goalkeeper and an outfield player cannot be swapped: each is rated in their own role.")
    gain, error = difference_between(warehouse, entrant, leaver)
    others = forecaster.levels.filter(pl.col("league").eq_missing(ours["league"]), pl.col("team_id") != ours["team_id"])
    opponents = others["team_id"] if others.height else pl.Series([ours["team_id"]])

    def points(change: float) -> float:
        """Per match, at home and away against each other club of the league."""
        total = 0.0
        for side, other in OTHER_SIDE.items():
            us = {f"{side}_team_id": pl.lit(ours["team_id"]), f"{side}_strength": ours["strength"] + change}
            found, _ = forecaster.forecast(opponents.to_frame(f"{other}_team_id").with_columns(**us, is_neutral=False))
            total += found.select((3 * pl.col(f"p_{side}") + pl.col("p_draw")).mean()).item() / 2
        return total

    changes = {"": gain, "_low": gain - 1.96 * error, "_high": gain + 1.96 * error}
    row = {"club": ours["team"], "player_in": entrant["name"], "player_out": leaver["name"], "matches": matches}
    row |= {f"goals{end}": matches * change for end, change in changes.items()}
    row |= {f"points{end}": matches * (points(change) - points(0)) for end, change in changes.items()}
    return pl.DataFrame(
        [row | {"is_barely_connected": league_gap(warehouse, ours["team_id"], entrant["team_id"]).is_barely_connected}]
    )
