"""Tuning, and today's ratings."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import polars as pl

from pm_pipeline.evaluation.calendar import rating_day, training_cutoff
from pm_pipeline.evaluation.fingerprints import known_before
from pm_pipeline.evaluation.schema import TUNING_GRID, UNCONVERGED
from pm_pipeline.evaluation.tuning import Tuning, tune
from pm_pipeline.evaluation.walk_forward import LEARNING_SETTINGS, WalkForward
from pm_pipeline.graph.fitted import MODEL, fit_once, model_in, model_version
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import check, step, view
from pm_pipeline.progress import progress
from pm_pipeline.ratings.current import RATING_TABLES, current_ratings
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.steps.inplay import inplay_model
from pm_pipeline.steps.matches import keeper_ratings, known, linked
from pm_pipeline.steps.outside import outside
from pm_pipeline.steps.targets import all_stint_targets
from pm_pipeline.steps.xg import all_shot_xg, xg_model
from pm_pipeline.table import Frames, Pieces
from pm_pipeline.version import code_version

LARGEST_IMBALANCE = 1e-4


@view(known, settings=["rating_date", "window_days"])
def rating_date(inputs: Inputs) -> dt.date | None:
    """None if there is nothing to rate. The steps' tables are then empty."""
    return rating_day(known(inputs), inputs.settings)


@view(known, outside)
def timeline(inputs: Inputs) -> Timeline:
    return Timeline.of(known(inputs), outside(inputs))


@view(timeline, all_shot_xg, all_stint_targets)
def targets(inputs: Inputs) -> Targets:
    """A step takes a copy, so that all that it derives from them is freed when it ends."""
    return timeline(inputs).targets(all_shot_xg(inputs), all_stint_targets(inputs))


@view(timeline, keeper_ratings)
def fingerprints(inputs: Inputs) -> Callable[[dt.date], int]:
    return known_before(timeline(inputs), keeper_ratings(inputs))


def walk_forward(inputs: Inputs) -> WalkForward:
    """History and the backtest share what it remembers."""
    cache = replace(inputs.cache, code_version=code_version(__name__))
    return WalkForward(timeline(inputs), keeper_ratings(inputs), inputs.settings, cache, progress, fingerprints(inputs))


def unconverged(notes: Iterable[str]) -> dict[str, Iterator[pl.DataFrame]]:
    """The notes are read only when the table is written."""
    return {UNCONVERGED.name: (UNCONVERGED.from_rows([{"note": note}]) for note in notes)}


@check("warning")
def penalty_is_inside_the_grid(_: Inputs, frames: Frames) -> pl.DataFrame:
    """If the best penalty is the first or last, widen `penalties`."""
    penalty = pl.col("penalty")
    is_edge = ((penalty == penalty.min()) | (penalty == penalty.max())).over("model")
    return frames["tuning_grid"].filter(pl.col("is_chosen"), pl.col("brier").is_not_null(), is_edge)


@step(
    "ratings",
    [TUNING_GRID, MODEL, UNCONVERGED],
    [rating_date, targets, keeper_ratings, xg_model, inplay_model],
    settings=LEARNING_SETTINGS,
    checks=[penalty_is_inside_the_grid],
    version=model_version,
)
def tuning_grid(inputs: Inputs) -> Pieces:
    """One row per model, penalty and half-life: how well ratings from earlier matches forecast the next month."""
    if not rating_date(inputs):
        return {}
    cutoff = training_cutoff(known(inputs).matches["date"])
    trained_on = walk_forward(inputs).key(cutoff, cutoff, inputs.version(xg_model), inputs.version(inplay_model))
    model = fit_once(
        inputs, "tuning", trained_on, lambda: tune(timeline(inputs), replace(targets(inputs)), cutoff, inputs.settings)
    )
    notes = (f"In today's ratings, {each}." for each in model_in(model).unconverged)
    return model | {"tuning_grid": model_in(model).grid} | unconverged(notes)


@view(tuning_grid)
def tuning(inputs: Inputs) -> Tuning:
    return model_in(inputs.read(tuning_grid, MODEL))


@check("blocking")
def home_has_ratings(inputs: Inputs, frames: Frames) -> pl.DataFrame:
    """A home with matches must have ratings, so the rating date must be after the first match, with a match in the
    window before it."""
    dates, settings = linked(inputs)["matches"]["date"], inputs.settings
    if frames["ratings"].height or dates.is_empty():
        return pl.DataFrame()
    found = {"rating_date": settings.rating_date, "window_days": settings.window_days}
    return pl.DataFrame([found | {"first match": dates.min(), "last match": dates.max()}])


@check("blocking")
def solver_converged(_: Inputs, frames: Frames) -> pl.DataFrame:
    """Each model's ratings must satisfy its normal equations."""
    return frames["convergence"].filter(~(pl.col("imbalance") <= LARGEST_IMBALANCE))


@check("blocking")
def ratings_are_numbers(_: Inputs, frames: Frames) -> pl.DataFrame:
    """Every rating must be a finite number."""
    return (
        frames["ratings"].filter(~pl.col("rating").is_finite().fill_null(False)).select("model", "player_id", "rating")
    )


@step(
    "ratings",
    RATING_TABLES,
    [rating_date, targets, tuning],
    checks=[home_has_ratings, solver_converged, ratings_are_numbers],
)
def ratings(inputs: Inputs) -> Frames:
    """One row per model and player: their rating today, with its error. Also leagues, clubs and pairs."""
    if not (date := rating_date(inputs)):
        return {}
    window = timeline(inputs).before(date, inputs.settings.window_days)
    return current_ratings(
        Sample(timeline(inputs), replace(targets(inputs)), window), tuning(inputs).parameters, tuning(inputs).probits
    )
