"""The in-play model, and what it makes of each league-season."""

from dataclasses import replace

import polars as pl

from pm_pipeline.evaluation.calendar import training_cutoff
from pm_pipeline.graph.fitted import MODEL, fit_once, model_in, model_version
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step, view
from pm_pipeline.inplay import schema, targets
from pm_pipeline.inplay.hazards import Hazards, fit_hazards
from pm_pipeline.inplay.probabilities import inplay_table
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.steps.matches import known, linked
from pm_pipeline.steps.stints import own_season, stints
from pm_pipeline.table import Frames, digest


@step("target_models", [schema.INPLAY, MODEL], [known], version=model_version)
def inplay_model(inputs: Inputs) -> Frames:
    """One row per league and game state: the chance of each result, from hazards of goals and red cards."""
    is_training = pl.col("date") < training_cutoff(known(inputs).matches["date"])
    aliases = same_as(linked(inputs)["links"], "league")

    def fit() -> Hazards:
        fitted = fit_hazards(known(inputs).where(is_training))
        factors = fitted.league_factors  # a league-season knows its league by its own feed's name
        return replace(fitted, league_factors=factors | {a: factors[b] for a, b in aliases.items() if b in factors})

    model = fit_once(inputs, "inplay", digest(known(inputs).fingerprint(is_training), aliases), fit)
    return model | {"inplay": inplay_table(model_in(model), linked(inputs)["matches"])}


@view(inplay_model)
def hazards(inputs: Inputs) -> Hazards:
    return model_in(inputs.read(inplay_model, MODEL))


@step("targets", [schema.WIN_PROBABILITIES], [stints, hazards], is_partitioned=True)
def win_probabilities(inputs: Inputs) -> Frames:
    """One row per match and moment: the chance of each result."""
    return {"win_probabilities": targets.win_probabilities(own_season(inputs, "stints", "goals"), hazards(inputs))}
