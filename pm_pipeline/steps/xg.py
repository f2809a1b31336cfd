"""The xG model, and what it makes of each league-season."""

import polars as pl

from pm_pipeline.evaluation.calendar import xg_training_set
from pm_pipeline.forecasting.calibration import miscalibrated
from pm_pipeline.graph.fitted import MODEL, fit_once, model_in, model_version
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import check, step, view
from pm_pipeline.progress import progress
from pm_pipeline.steps.matches import keeper_ratings, known
from pm_pipeline.steps.stints import own_season, stints
from pm_pipeline.table import Frames, digest
from pm_pipeline.xg import schema
from pm_pipeline.xg.features import shot_facts
from pm_pipeline.xg.model import XgModel, fit_xg, training_facts
from pm_pipeline.xg.scores import calibration, scores_in_use


@step("target_models", [MODEL], [known, keeper_ratings], settings=["xg"], version=model_version)
def xg_model(inputs: Inputs) -> Frames:
    """A specialist classifier for each of the four shot types, cross-fitted by match."""
    facts, settings = training_facts(xg_training_set(known(inputs)), keeper_ratings(inputs)), inputs.settings.xg
    return fit_once(inputs, "xg", digest(facts, settings), lambda: fit_xg(facts, settings))


@view(xg_model)
def fitted_xg(inputs: Inputs) -> XgModel:
    return model_in(inputs.read(xg_model))


@step("targets", [schema.SHOT_XG], [stints, fitted_xg, keeper_ratings], is_partitioned=True)
def shot_xg(inputs: Inputs) -> Frames:
    """One row per shot: its chance of a goal, from a model that never saw its match."""
    facts = shot_facts(own_season(inputs, "placed_shots"), keeper_ratings(inputs))
    return {"shot_xg": facts.with_columns(fitted_xg(inputs).score(facts))}


@view(shot_xg)
def all_shot_xg(inputs: Inputs) -> pl.DataFrame:
    return inputs.read(shot_xg)["shot_xg"]


@check("warning")
def xg_is_calibrated(_: Inputs, frames: Frames) -> pl.DataFrame:
    """In each band of xG, shots are scored about as often as their xG says."""
    return miscalibrated(frames["xg_calibration"], "xg", "scored", "shots")


@step(
    "evaluation",
    [schema.XG_CALIBRATION, schema.XG_SCORES],
    [known, all_shot_xg, fitted_xg],
    settings=["xg"],
    checks=[xg_is_calibrated],
)
def xg_calibration(inputs: Inputs) -> Frames:
    """One row per band of xG: how many of its shots were goals."""
    corpus = known(inputs)
    shots = corpus.placed_shots.select("shot_type", "is_goal").with_columns(
        corpus.matches["date"].gather(corpus.match_of("placed_shots")),
        pl.Series("xg", corpus.in_line("placed_shots", all_shot_xg(inputs), "shot", "xg")[:, 0]),
    )
    return {
        "xg_calibration": calibration(shots),
        "xg_scores": scores_in_use(shots, fitted_xg(inputs), inputs.settings.xg),
    }


@step("target_models", [schema.XG_SCORES, schema.XG_FEATURE_GAINS], [known, keeper_ratings])
def xg_study(inputs: Inputs) -> Frames:
    """One row per shot type and model family, by nested cross-validation. Slow, so only the `study` job makes it."""
    from pm_pipeline.xg.study import study  # it brings scikit-learn

    return study(training_facts(known(inputs), keeper_ratings(inputs)), progress)
