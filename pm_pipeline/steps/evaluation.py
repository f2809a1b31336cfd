"""How far the ratings can be trusted."""

import datetime as dt

from pm_pipeline.evaluation import schema
from pm_pipeline.evaluation.backtest import backtest
from pm_pipeline.evaluation.calendar import default_backtest_start
from pm_pipeline.evaluation.reliability import reliability
from pm_pipeline.evaluation.scores import score_forecasts
from pm_pipeline.evaluation.walk_forward import LEARNING_SETTINGS
from pm_pipeline.steps.engine import Run, Step
from pm_pipeline.steps.matches import KEEPER_SKILLS, LINKED_MATCHES, ODDS, known
from pm_pipeline.steps.ratings import TUNING_GRID, if_rated, past, tuning, tuning_cutoff, unconverged
from pm_pipeline.steps.targets import all_shot_xg, all_stint_targets
from pm_pipeline.table import Frames


def _backtest(run: Run, _: dt.date) -> Frames:
    first = run.settings.backtest_from or default_backtest_start(known(run).matches["date"])
    if first is None or not known(run).first_date < first < known(run).day_after:
        return {}
    forecasts = backtest(earlier := past(run), first)
    scores = score_forecasts(forecasts, run.read(ODDS)["odds"], known(run).matches)
    return {"forecasts": forecasts} | scores | unconverged(earlier.unconverged)


def _reliability(run: Run, _: dt.date) -> Frames:
    cutoff, trained_on = tuning_cutoff(run)
    measured = run.store.recall(
        "reliability",
        trained_on,
        lambda: reliability(known(run).before(cutoff), all_shot_xg(run), all_stint_targets(run), tuning(run)),
    )
    return {"reliability": measured}


BACKTEST = Step(
    "backtest",
    "evaluation",
    "One row per model and match from `backtest_from` on, forecast with nothing learned on or after that day.",
    if_rated(_backtest),
    [schema.BACKTEST_SCORES, schema.FORECASTS, schema.FORECAST_CALIBRATION, schema.UNCONVERGED],
    needs=[LINKED_MATCHES, KEEPER_SKILLS, ODDS],
    settings=["backtest_from", *LEARNING_SETTINGS],
)
RELIABILITY = Step(
    "reliability",
    "evaluation",
    "One row per model and test of whether fits on separate matches agree about players.",
    if_rated(_reliability),
    [schema.RELIABILITY],
    needs=[TUNING_GRID],
)
