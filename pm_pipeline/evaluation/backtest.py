"""Forecasting every match from a date on. Tuning is frozen on that date, and a model is refitted twice a week."""

import datetime as dt
from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from pm_pipeline.evaluation.calendar import refit_days
from pm_pipeline.evaluation.schema import FORECASTS
from pm_pipeline.evaluation.tuning import Tuning
from pm_pipeline.evaluation.walk_forward import Vintage, WalkForward, in_vintages
from pm_pipeline.linking.schema import OUTCOME_PROBABILITIES
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.model import NoFit, RatingModel
from pm_pipeline.ratings.models import fit_models
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.table import Frames
from pm_pipeline.version import code_version


def forecast_from(walk: WalkForward, first: dt.date) -> pl.DataFrame:
    """Rows of `forecasts`, from every model that had data before `first`."""
    timeline = walk.timeline
    days = refit_days(first, timeline.corpus.day_after)
    ends = dict(pairwise([*days, timeline.corpus.day_after]))

    def forecast(tuning: Tuning, targets: Targets, day: dt.date) -> Frames:
        known = Sample(timeline, targets, timeline.before(day, walk.settings.window_days), is_rough=True)
        return {"forecasts": forecast_matches(known, timeline.between(day, ends[day]), tuning, walk.models)}

    slots = {
        day: (f"backtest-{day}", walk.key(end, first, code_version(__name__)))
        for day, end in ends.items()
        if not timeline.between(day, end).is_empty
    }
    return FORECASTS.concat(each["forecasts"] for each in in_vintages(walk, [Vintage(first, slots)], forecast, ends))


def forecast_matches(known: Sample, coming: Window, tuning: Tuning, models: Sequence[RatingModel]) -> pl.DataFrame:
    fits, match_ids = (
        fit_models(known, tuning.parameters, models),
        known.timeline.corpus.matches["match_id"][coming.matches],
    )
    return FORECASTS.concat(
        pl.DataFrame(
            fits.get(model, NoFit()).chances(known, coming, probit), list(OUTCOME_PROBABILITIES), orient="row"
        ).with_columns(match_ids, model=pl.lit(model))
        for model, probit in tuning.probits.items()
    )
