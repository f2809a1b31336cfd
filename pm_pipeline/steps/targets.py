"""What the ratings explain, stint by stint."""

import polars as pl

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step, view
from pm_pipeline.inplay import schema, targets
from pm_pipeline.steps.inplay import hazards
from pm_pipeline.steps.stints import own_season, stints
from pm_pipeline.steps.xg import shot_xg
from pm_pipeline.table import Frames


@step("targets", [schema.STINT_TARGETS], [stints, shot_xg, hazards], is_partitioned=True)
def stint_targets(inputs: Inputs) -> Frames:
    """One row per stint: each side's xG, and the change in expected points."""
    season, shots = own_season(inputs, "stints", "placed_shots"), inputs.read(shot_xg)["shot_xg"]
    return {"stint_targets": targets.stint_targets(season, shots, hazards(inputs))}


@view(stint_targets)
def all_stint_targets(inputs: Inputs) -> pl.DataFrame:
    return inputs.read(stint_targets)["stint_targets"]
