"""Forecasting every match from a date on. Tuning is frozen on that date, and a model is refitted twice a week."""

import datetime as dt

import polars as pl

from pm_pipeline.evaluation.calendar import refit_days
from pm_pipeline.evaluation.schema import FORECASTS
from pm_pipeline.evaluation.walk_forward import Vintage, WalkForward, in_vintage
from pm_pipeline.forecasting.outlook import Outlook
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.models import fit_models
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.scoring import Scoring


def forecast_from(walk: WalkForward, first: dt.date) -> pl.DataFrame:
    """Rows of `forecasts`, from every model that had data before `first`."""
    timeline = walk.timeline
    days = refit_days(first, timeline.corpus.day_after)
    ends = dict(zip(days, [*days[1:], timeline.corpus.day_after], strict=False))

    def forecast(vintage: Vintage, targets: Targets, day: dt.date) -> pl.DataFrame:
        known = Sample(timeline, targets, timeline.before(day, walk.settings.window_days), is_rough=True)
        fits, coming = (
            fit_models(known, vintage.tuning.parameters, with_baselines=True),
            timeline.between(day, ends[day]),
        )
        has_home, openness = timeline.matches.has_home[coming.matches], known.derived(Scoring.of).openness(coming)
        chances = {
            model: fits[model].chances(Outlook(fits[model].edges(coming), openness), has_home, probit)
            if model in fits
            else probit.chances(Outlook(0.0, openness), has_home)
            for model, probit in vintage.tuning.probits.items()
        }
        match_ids = timeline.corpus.matches["match_id"][coming.matches]
        return FORECASTS.concat(
            pl.DataFrame(each, ["p_home", "p_draw", "p_away"], orient="row").with_columns(
                match_ids, model=pl.lit(model)
            )
            for model, each in chances.items()
        )

    slots = {
        day: (f"backtest-{day}", walk.key(end, first))
        for day, end in ends.items()
        if not timeline.between(day, end).is_empty
    }
    return FORECASTS.concat(in_vintage(walk, first, slots, forecast, ends.__getitem__))
