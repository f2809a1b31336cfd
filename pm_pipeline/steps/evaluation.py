"""How far the ratings can be trusted."""

import datetime as dt
from functools import partial

import polars as pl

from pm_pipeline.evaluation import schema
from pm_pipeline.evaluation.backtest import forecast_from
from pm_pipeline.evaluation.calendar import default_backtest_start, training_cutoff
from pm_pipeline.evaluation.player_tests import measure_players
from pm_pipeline.evaluation.reliability import measure_reliability
from pm_pipeline.evaluation.scores import score_forecasts
from pm_pipeline.evaluation.walk_forward import LEARNING_SETTINGS
from pm_pipeline.forecasting.calibration import miscalibrated
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import check, step, view
from pm_pipeline.ratings.models import MODELS
from pm_pipeline.steps.history import HISTORY, history_on
from pm_pipeline.steps.matches import keeper_ratings, known
from pm_pipeline.steps.outside import odds
from pm_pipeline.steps.ratings import rating_date, timeline, tuning, tuning_grid, unconverged, walk_forward
from pm_pipeline.steps.targets import all_stint_targets
from pm_pipeline.steps.xg import all_shot_xg
from pm_pipeline.table import Frames, Pieces


@view(rating_date, settings=["backtest_from"])
def backtest_start(inputs: Inputs) -> dt.date | None:
    """None unless it has matches on both sides."""
    if not rating_date(inputs):
        return None
    earlier = known(inputs)
    first = inputs.settings.backtest_from or default_backtest_start(earlier.matches["date"])
    return first if first and earlier.first_date < first < earlier.day_after else None


@check("warning")
def forecasts_are_calibrated(_: Inputs, frames: Frames) -> pl.DataFrame:
    """Results happen about as often as impact's forecasts say."""
    return miscalibrated(frames["forecast_calibration"].filter(model="impact"), "stated", "observed", "forecasts")


@step(
    "evaluation",
    [schema.FORECASTS, schema.BACKTEST_SCORES, schema.FORECAST_CALIBRATION, schema.UNCONVERGED],
    [backtest_start, timeline, keeper_ratings, odds],
    settings=LEARNING_SETTINGS,
    checks=[forecasts_are_calibrated],
    is_heavy=True,
)
def backtest(inputs: Inputs) -> Pieces:
    """One row per model and match from `backtest_from` on, forecast with nothing learned on or after that day."""
    if not (first := backtest_start(inputs)):
        return {}
    forecasts, earlier = forecast_from(walk := walk_forward(inputs), first), known(inputs)
    matches = earlier.matches.with_columns(earlier.has_shots)
    scores = score_forecasts(
        forecasts, inputs.read(odds)["odds"], matches, [each.name for each in MODELS if each.needs_shots]
    )
    return {"forecasts": forecasts} | scores | unconverged(walk.unconverged)


@step("evaluation", [schema.RELIABILITY], [rating_date, all_shot_xg, all_stint_targets, tuning], is_heavy=True)
def reliability(inputs: Inputs) -> Frames:
    """One row per model and test of whether fits on separate matches agree about players."""
    if not rating_date(inputs):
        return {}

    def measure() -> pl.DataFrame:
        tuned_on = known(inputs).before(training_cutoff(known(inputs).matches["date"]))
        return measure_reliability(tuned_on, all_shot_xg(inputs), all_stint_targets(inputs), tuning(inputs))

    return {"reliability": inputs.cache.recall("reliability", inputs.version(tuning_grid), measure)}


@step("evaluation", [schema.PLAYER_TESTS], [backtest_start, *HISTORY, odds, all_stint_targets], is_heavy=True)
def player_tests(inputs: Inputs) -> Frames:
    """One row per model and measure of whether ratings foretell the effect of line-ups and of signings."""
    if not (first := backtest_start(inputs)):
        return {}
    history = partial(history_on, inputs, columns=("model", "player_id", "rating_date", "rating"))
    prices = inputs.read(odds)["odds"]
    return {"player_tests": measure_players(known(inputs), history, prices, all_stint_targets(inputs), first)}
