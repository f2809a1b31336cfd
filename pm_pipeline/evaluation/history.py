"""Ratings on the first of each month, as they would have been made then (the paper's Figure 1)."""

import datetime as dt
from collections.abc import Iterator

import polars as pl

from pm_pipeline.evaluation.calendar import month_starts, vintage_dates
from pm_pipeline.evaluation.walk_forward import Vintage, WalkForward, in_vintage
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.models import fit_models
from pm_pipeline.ratings.outputs.roster import without_unknown_players
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.schema import RATING_HISTORY


def monthly_ratings(walk: WalkForward, until: dt.date) -> Iterator[pl.DataFrame]:
    """A frame for each month before `until`. A month that follows a year without matches is left out."""
    timeline, window_days = walk.timeline, walk.settings.window_days
    days = month_starts(timeline.corpus.first_date, until - dt.timedelta(days=1))
    days = [day for day in days if not timeline.before(day, min(window_days, 365)).is_empty]

    def rate(vintage: Vintage, targets: Targets, day: dt.date) -> pl.DataFrame:
        fits = fit_models(Sample(timeline, targets, timeline.before(day, window_days)), vintage.tuning.parameters)
        dated = (fit.ratings().with_columns(model=pl.lit(model), rating_date=day) for model, fit in fits.items())
        return without_unknown_players(RATING_HISTORY.gather(dated))

    vintages = vintage_dates(timeline.corpus.matches["date"])
    for learned_on, replaced_on in zip(vintages, [*vintages[1:], dt.date.max], strict=True):
        slots = {day: (f"history-{day}", walk.key(day, learned_on)) for day in days if learned_on <= day < replaced_on}
        yield from in_vintage(walk, learned_on, slots, rate)
