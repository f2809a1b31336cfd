"""Ratings on the first of each month, as they would have been made then (the paper's Figure 1)."""

import datetime as dt

import polars as pl

from pm_pipeline.evaluation.calendar import month_starts, vintage_dates
from pm_pipeline.evaluation.walk_forward import Vintage, WalkForward, in_vintage
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.models.impact.problem import ImpactProblem
from pm_pipeline.ratings.models.impact.tables import Totals
from pm_pipeline.ratings.models.paper.fit import paper_fits
from pm_pipeline.ratings.outputs.roster import roster, without_unknown_players
from pm_pipeline.ratings.schema import RATING_HISTORY

DRAWS = 16  # enough for the band on a chart


def monthly_ratings(walk: WalkForward, until: dt.date) -> list[pl.DataFrame]:
    """A frame for each month before `until`. A month that follows a year without matches is left out."""
    timeline, window_days = walk.timeline, walk.settings.window_days
    days = month_starts(timeline.corpus.first_date, until - dt.timedelta(days=1))
    days = [day for day in days if not timeline.before(day, min(window_days, 365)).is_empty]

    def rate(vintage: Vintage, targets: Targets, day: dt.date) -> pl.DataFrame:
        window = timeline.before(day, window_days)
        problem = ImpactProblem(timeline, targets, window, vintage.tuning.hierarchies["impact"])
        totals = Totals.of(problem, DRAWS)
        impact = roster(timeline, problem.hierarchy).with_columns(
            model=pl.lit("impact"), rating=totals.ratings, std_error=totals.errors
        )
        paper = (
            fit.ratings() for fit in paper_fits(timeline, targets, window, problem.hierarchy, vintage.tuning.choices)
        )
        dated = (ratings.with_columns(rating_date=day) for ratings in (impact, *paper))
        return without_unknown_players(RATING_HISTORY.concat(dated))

    vintages, frames = vintage_dates(timeline.corpus.matches["date"]), []
    for learned_on, replaced_on in zip(vintages, [*vintages[1:], dt.date.max], strict=True):
        slots = {day: (f"history-{day}", walk.key(day, learned_on)) for day in days if learned_on <= day < replaced_on}
        frames += in_vintage(walk, learned_on, slots, rate)
    return frames
