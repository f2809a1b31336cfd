"""Who the players are, and the lecture notes' ratings, which need neither xG nor tuning."""

from collections.abc import Callable, Sequence

import polars as pl

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings import classic, schema
from pm_pipeline.ratings.outputs.players import PLAYERS, describe_players, known_contracts
from pm_pipeline.ratings.outputs.roster import without_unknown_players
from pm_pipeline.steps.matches import corpus, known, linked
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import Frames, Table, digest

OF_THE_TIMELINE = ("stints", "appearances", "goals")


@step("ratings", [PLAYERS], [corpus, known, linked], settings=["rating_date"])
def players(inputs: Inputs) -> Frames:
    """One row per player: their usual position, and where they last played."""
    contracts = known_contracts(linked(inputs)["profiles"], corpus(inputs), inputs.settings.rating_date)
    return {"players": describe_players(corpus(inputs), known(inputs), contracts, inputs.settings.rating_date)}


@step("classic_ratings", [schema.BASIC_PLUS_MINUS], [known])
def basic_plus_minus(inputs: Inputs) -> Frames:
    """One row per player, club and season: goal difference with them, without them, and net."""
    return {"basic_plus_minus": without_unknown_players(classic.basic_plus_minus(known(inputs)))}


@step("classic_ratings", [schema.ADJUSTED_PLUS_MINUS], [known])
def adjusted_plus_minus(inputs: Inputs) -> Frames:
    """One row per player, league and season: weighted least squares with no penalty, where the data allows."""
    return _by_league_season(inputs, schema.ADJUSTED_PLUS_MINUS, classic.adjusted_plus_minus, OF_THE_TIMELINE)


@step("classic_ratings", [schema.TEAM_STRENGTHS], [known])
def team_strengths(inputs: Inputs) -> Frames:
    """One row per club, league and season: Bradley-Terry strength, and Rasch offence and defence."""
    return _by_league_season(inputs, schema.TEAM_STRENGTHS, classic.team_strengths, ())


def _by_league_season(
    inputs: Inputs, table: Table, fit: Callable[[Corpus], pl.DataFrame], reads: Sequence[str]
) -> Frames:
    earlier, matches = known(inputs).only(*reads), known(inputs).hashed_matches.with_row_index()

    def one(season: pl.DataFrame) -> pl.DataFrame:
        slot, places = f"{table.name} {season['league'][0]} {season['season'][0]}", season["index"].to_numpy()
        return inputs.cache.recall(slot, digest(season.select("hash")), lambda: fit(earlier.take(places)))

    seasons = matches.filter(kind="league").sort("league", "season", "index").partition_by("league", "season")
    return {table.name: without_unknown_players(table.concat(in_threads(one, seasons)))}
