"""The Python API. Everything returns Polars frames, and nothing imports Dagster."""

from typing import Any

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.queries import players, teams
from pm_pipeline.queries.warehouse import Warehouse

__all__ = ["PlusMinusError", "Ratings", "rate"]


class Ratings(Warehouse):
    """A home's warehouse, with the questions that the commands ask of it."""

    top = players.top
    player = players.player
    change = players.change
    compare = players.compare
    pairs = players.pairs
    leagues = players.leagues
    predict = teams.predict
    lineup = teams.lineup


def rate(
    matches: pl.DataFrame,
    lineups: pl.DataFrame,
    events: pl.DataFrame,
    shots: pl.DataFrame | None = None,
    players: pl.DataFrame | None = None,
    valuations: pl.DataFrame | None = None,
    leagues: pl.DataFrame | None = None,
    **settings: Any,
) -> dict[str, pl.DataFrame]:
    """Rate plain tables in memory, with the same result as `plusminus run`.

    `matches`, `lineups`, `events`, `shots`, `players`, `valuations` and `leagues` are the plain tables of those names.
    `settings` are those of plusminus.toml, such as `window_days=365`.

    Returns the warehouse's `ratings`, `players`, `rejected_matches`, `tuning_grid` and the other rating tables.
    """
    from pm_pipeline.steps.in_memory import rate_tables  # the models take a second or two to import

    tables = {"matches": matches, "lineups": lineups, "events": events, "shots": shots, "players": players}
    tables |= {"valuations": valuations, "leagues": leagues}
    return rate_tables({name: frame for name, frame in tables.items() if frame is not None}, settings)
