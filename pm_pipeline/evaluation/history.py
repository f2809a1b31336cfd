"""Ratings as they would have been made on the first of each month (the paper's Figure 1), and at each kick-off."""

import datetime as dt
from collections.abc import Iterator
from itertools import pairwise, starmap

import polars as pl

from pm_pipeline.evaluation.calendar import month_starts, vintage_dates
from pm_pipeline.evaluation.tuning import Tuning
from pm_pipeline.evaluation.walk_forward import Vintage, WalkForward, in_vintages
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.models import fit_models
from pm_pipeline.ratings.models.impact.kick_offs import starter_ratings
from pm_pipeline.ratings.outputs.roster import without_unknown_players
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.schema import RATING_HISTORY
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import Frames
from pm_pipeline.version import code_version


def months_before(corpus: Corpus, until: dt.date) -> dict[dt.date, dt.date]:
    """Each month's first day, and the day after its last. The first begins with the first match."""
    days = [corpus.first_date, *month_starts(corpus.first_date, until - dt.timedelta(days=1))]
    return dict(pairwise([*days, until]))


def month_by_month(walk: WalkForward, ends: dict[dt.date, dt.date]) -> Iterator[Frames]:
    """Each month's `rating_history` and `starter_ratings`. After a year without matches, it has no history."""
    timeline, window_days = walk.timeline, walk.settings.window_days

    def rate(tuning: Tuning, targets: Targets, day: dt.date) -> Frames:
        sample = Sample(timeline, targets, timeline.before(day, window_days))
        fits = {} if timeline.before(day, min(window_days, 365)).is_empty else fit_models(sample, tuning.parameters)
        dated = (fit.ratings().with_columns(model=pl.lit(model), rating_date=day) for model, fit in fits.items())
        return {
            "rating_history": without_unknown_players(RATING_HISTORY.gather(dated)),
            "starter_ratings": starter_ratings(sample, timeline.between(day, ends[day])),
        }

    def vintage(learned_on: dt.date, replaced_on: dt.date) -> Vintage:
        served = (day for day in ends if learned_on <= day < replaced_on)
        return Vintage(
            learned_on,
            {day: (f"history-{day}", walk.key(ends[day], learned_on, code_version(__name__))) for day in served},
        )

    dates = vintage_dates(timeline.corpus.matches["date"])
    return in_vintages(walk, list(starmap(vintage, pairwise([*dates, dt.date.max]))), rate, ends)
