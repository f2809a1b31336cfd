"""The Python API. Everything returns Polars frames, and nothing imports Dagster."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.queries import comparisons, forecasts, lists, players, signings, squads
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.report import brief as briefs

if TYPE_CHECKING:
    from pm_pipeline.workbench import Workbench

__all__ = ["PlusMinusError", "Ratings", "Workbench", "rate"]


def __getattr__(name: str) -> Any:
    """`Workbench` brings the models, which take a second or two to import."""
    if name != "Workbench":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("pm_pipeline.workbench").Workbench


class Ratings(Warehouse):
    """A home's warehouse, with the questions that the commands ask of it."""

    top = lists.top
    player = players.player
    change = players.change
    projection = comparisons.projection
    compare = comparisons.compare
    pairs = players.pairs
    leagues = players.leagues
    predict = forecasts.predict
    fixtures = forecasts.fixtures
    season = forecasts.season
    squad = squads.squad
    lineup = signings.lineup
    replace = signings.replace
    brief = briefs.brief


def rate(
    matches: Any,
    lineups: Any,
    events: Any,
    shots: Any = None,
    players: Any = None,
    valuations: Any = None,
    leagues: Any = None,
    **settings: Any,
) -> dict[str, pl.DataFrame]:
    """Rate plain tables in memory, with the same result as `plusminus run`.

    `matches`, `lineups`, `events`, `shots`, `players`, `valuations` and `leagues` are the plain tables of those names,
    as Polars, pandas or Arrow frames.
    `settings` are those of plusminus.toml, such as `window_days=365`.

    Returns the warehouse's `ratings`, `players`, `rejected_matches`, `tuning_grid` and the other rating tables.
    """
    from pm_pipeline.steps.in_memory import rate_tables  # the models take a second or two to import

    tables = {"matches": matches, "lineups": lineups, "events": events, "shots": shots, "players": players}
    tables |= {"valuations": valuations, "leagues": leagues}
    return rate_tables(tables, settings)
