"""Where each player is heading, and what such players cost."""

import polars as pl

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step
from pm_pipeline.ratings.schema import RATINGS
from pm_pipeline.recruitment import dates, schema, values
from pm_pipeline.recruitment.projections import project
from pm_pipeline.steps.history import HISTORY, history_on
from pm_pipeline.steps.matches import known
from pm_pipeline.steps.outside import valuations
from pm_pipeline.steps.players import players
from pm_pipeline.steps.ratings import rating_date, ratings
from pm_pipeline.table import Frames


@step("recruitment", [schema.PROJECTIONS], [known, rating_date, *HISTORY, players])
def projections(inputs: Inputs) -> Frames:
    """One row per player and year ahead: the impact to expect, from how earlier players' ratings aged and drifted."""
    if not (day := rating_date(inputs)):
        return {}
    corpus = known(inputs)
    history = history_on(inputs, dates.learning_dates(corpus.first_date, day), where="model = 'impact'")
    people = inputs.read(players)["players"]
    described = dates.with_players(history, people, corpus.appearances_with("date"), corpus.matches)
    return {"projections": project(described, day)}


@step("recruitment", [schema.PLAYER_VALUES], [rating_date, ratings, players, valuations])
def player_values(inputs: Inputs) -> Frames:
    """One row per player with a market value: what players of that impact, age and role usually cost."""
    if not (day := rating_date(inputs)):
        return {}
    rated = inputs.read(ratings, RATINGS)["ratings"].filter(pl.col("model") == "impact")
    described = rated.join(inputs.read(players)["players"], on="player_id").sort("player_id")
    return {"player_values": values.player_values(described, inputs.read(valuations)["valuations"], day)}
