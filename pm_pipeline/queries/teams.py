"""Questions about line-ups, answered with impact as the backtest scores it."""

from collections.abc import Sequence
from math import factorial
from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.forecasting.outlook import (
    ORDINARY_GOALS,
    ORDINARY_HOME_ADVANTAGE,
    Outlook,
    edge_of,
    openness_of,
)
from pm_pipeline.queries.lookup import Row, find_club
from pm_pipeline.queries.players import difference_between, impact_of, league_gap, require_comparable
from pm_pipeline.queries.warehouse import Warehouse

NEW_PLAYER = "new"
IMPACT = pl.col("offence") + pl.col("defence")
MOST_GOALS, FEWEST_EXPECTED_GOALS = 10, 0.1


class Prediction(NamedTuple):
    result: pl.DataFrame  # one row: the three chances, and each side's expected goals
    scorelines: pl.DataFrame  # likeliest first


class Forecaster:
    def __init__(self, warehouse: Warehouse) -> None:
        from pm_pipeline.forecasting.probit import Probit  # SciPy would slow every other question

        warehouse.require_model("impact")
        effects = warehouse.table("effects").filter(model="impact").drop_nulls("estimate")
        self.terms = dict(effects.select("term", "estimate").iter_rows())
        self.probit = Probit(
            **{name: self.terms[term] for name in Probit._fields if (term := f"probit_{name}") in self.terms}
        )

    def outlook(
        self, host: Row, guest: Row, lead: float, has_home: bool, league_error: float = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        """The three chances and the two sides' expected goals. `lead` is the home eleven's impact less the other's."""

        def of_their_leagues(term: str) -> float:
            return sum(self.terms.get(f"{term}:{club['known_from']}", 0) for club in (host, guest)) / 2

        home_advantage = self.terms.get("home_advantage", ORDINARY_HOME_ADVANTAGE) + of_their_leagues(
            "extra_home_advantage"
        )
        margin = lead + host["stays_behind"] - guest["stays_behind"] + has_home * home_advantage
        outlook = Outlook(
            edge_of(margin, has_home, host["level_error"] ** 2 + guest["level_error"] ** 2 + league_error**2),
            openness_of(host["extra_goals"], guest["extra_goals"], of_their_leagues("extra_goals")),
        )
        goals = ((ORDINARY_GOALS * outlook.openness + np.array([margin, -margin])) / 2).clip(FEWEST_EXPECTED_GOALS)
        return self.probit.chances(outlook, has_home), goals


def predict(
    warehouse: Warehouse,
    home: str,
    away: str,
    *,
    home_lineup: Sequence[str] = (),
    away_lineup: Sequence[str] = (),
    neutral: bool = False,
) -> Prediction:
    """The chances and scorelines of a match between the clubs `home` and `away`, on `neutral` ground or not.

    `home_lineup` and `away_lineup` are eleven names, with `new` for a player new to the data. The default is the
    club's latest eleven.
    """
    forecaster, host, guest = Forecaster(warehouse), find_club(warehouse, home), find_club(warehouse, away)
    if host == guest:
        raise PlusMinusError(f"Both names mean {host['team']}.")
    require_comparable(host["team"], guest["team"], host["comparison_group"], guest["comparison_group"])
    lead = _eleven(warehouse, host, home_lineup) - _eleven(warehouse, guest, away_lineup)
    gap = league_gap(warehouse, host["team_id"], guest["team_id"])
    chances, goals = forecaster.outlook(host, guest, lead, not neutral, gap.std_error)
    result = {"home_team": host["team"], "away_team": guest["team"]}
    result |= dict(zip(("p_home", "p_draw", "p_away", "home_goals", "away_goals"), [*chances, *goals], strict=True))
    return Prediction(
        pl.DataFrame([result | {"is_barely_connected": gap.is_barely_connected}]), _scorelines(chances, goals)
    )


def _eleven(warehouse: Warehouse, club: Row, names: Sequence[str]) -> float:
    """The sum of its players' impact."""
    if not names:
        return warehouse.query("latest_elevens").filter(team_id=club["team_id"]).select(IMPACT.sum()).item()
    rated = [impact_of(warehouse, name) for name in names if name.lower() != NEW_PLAYER]
    if len(names) != 11 or len({row["player_id"] for row in rated}) < len(rated):
        raise PlusMinusError(
            f"The line-up of {club['team']} must be eleven different players; it has {len(names)} names."
        )
    for row in rated:
        require_comparable(row["name"], club["team"], row["comparison_group"], club["comparison_group"])
    return (11 - len(rated)) * (club["newcomer_offence"] + club["newcomer_defence"]) + sum(
        row["rating"] for row in rated
    )


def _scorelines(chances: np.ndarray, goals: np.ndarray) -> pl.DataFrame:
    """Independent Poisson goals, scaled within wins, draws and losses to agree with the probit."""
    counts = np.arange(MOST_GOALS + 1)
    grid = np.outer(*(mean**counts / [factorial(count) for count in counts] for mean in goals)).ravel()
    home, away = np.divmod(np.arange(len(grid)), len(counts))
    result = 1 - np.sign(home - away)
    probability = grid * (chances / np.bincount(result, grid))[result]
    return pl.DataFrame({"home_goals": home, "away_goals": away, "probability": probability}).sort(
        "probability", descending=True
    )


def lineup(
    warehouse: Warehouse, club: str, player_in: str, player_out: str | None = None, *, matches: int = 38
) -> pl.DataFrame:
    """One row: the goals and points that `club` gains over `matches` full games by one swap, with 95% intervals.

    `player_in` replaces `player_out`: by default, the lowest rated in his position in the club's latest eleven.
    """
    forecaster, ours, entrant = Forecaster(warehouse), find_club(warehouse, club), impact_of(warehouse, player_in)
    elevens = warehouse.query("latest_elevens")
    eleven = elevens.filter(team_id=ours["team_id"])
    if entrant["player_id"] in eleven["player_id"]:
        raise PlusMinusError(f"{entrant['name']} is already in the latest eleven of {ours['team']}.")
    rivals = eleven.filter(pl.col("position").eq_missing(entrant["position"])).sort(IMPACT)
    if not player_out and rivals.is_empty():
        raise PlusMinusError(f"Nobody in the latest eleven of {ours['team']} plays his position: name who goes out.")
    leaver = impact_of(warehouse, player_out or rivals["player_id"][0])
    if leaver["team_id"] != ours["team_id"] and leaver["player_id"] not in eleven["player_id"]:
        raise PlusMinusError(f"{leaver['name']} plays for {leaver['team']}, not for {ours['team']}.")
    if None not in (positions := [entrant["position"], leaver["position"]]) and positions.count("GK") == 1:
        raise PlusMinusError("A goalkeeper and an outfield player cannot be swapped: each is rated in his own role.")
    gain, error = difference_between(warehouse, entrant, leaver)
    others = warehouse.table("clubs").filter(
        pl.col("league").eq_missing(ours["league"]), pl.col("team_id") != ours["team_id"]
    )
    sums = dict(elevens.group_by("team_id").agg(IMPACT.sum()).rows())
    opponents = [other for other in others.to_dicts() if other["team_id"] in sums] or [ours]

    def points(change: float) -> float:
        """Per match, at home and away against each other club of the league."""
        leads = [(other, sums[ours["team_id"]] + change - sums[other["team_id"]]) for other in opponents]
        at_home = np.mean([forecaster.outlook(ours, other, lead, True)[0] for other, lead in leads], axis=0)
        away = np.mean([forecaster.outlook(other, ours, -lead, True)[0] for other, lead in leads], axis=0)
        return float((at_home + away[::-1]) @ [3, 1, 0] / 2)

    changes = {"": gain, "_low": gain - 1.96 * error, "_high": gain + 1.96 * error}
    row = {"club": ours["team"], "player_in": entrant["name"], "player_out": leaver["name"], "matches": matches}
    row |= {f"goals{end}": matches * change for end, change in changes.items()}
    row |= {f"points{end}": matches * (points(change) - points(0)) for end, change in changes.items()}
    return pl.DataFrame(
        [row | {"is_barely_connected": league_gap(warehouse, ours["team_id"], entrant["team_id"]).is_barely_connected}]
    )
