"""Forecasting every match from a date on. Models and settings are frozen on that date; ratings move twice a week."""

import datetime as dt

import numpy as np
import polars as pl

from pm_pipeline.evaluation.calendar import refit_days
from pm_pipeline.evaluation.elo import elo_edges
from pm_pipeline.evaluation.schema import FORECASTS
from pm_pipeline.evaluation.tuning import SEARCH_TOLERANCE
from pm_pipeline.evaluation.walk_forward import Vintage, WalkForward, in_vintage
from pm_pipeline.forecasting.probit import results_of
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.problem import ImpactProblem, expected_edges, expected_openness
from pm_pipeline.ratings.models.paper.regression import OUTCOMES, fit_as_chosen
from pm_pipeline.ratings.ridge.solver import ROUGH

ORDINARY_RESULTS = np.array([4.5, 2.6, 2.9])  # ten imagined matches, so that no base rate is ever 0


def backtest(walk: WalkForward, first: dt.date) -> pl.DataFrame:
    timeline = walk.timeline
    days = refit_days(first, timeline.corpus.day_after)
    ends = dict(zip(days, [*days[1:], timeline.corpus.day_after], strict=False))
    elo = elo_edges(timeline)
    earlier = results_of(timeline.matches.goals[timeline.between(dt.date.min, first).matches])
    counts = np.bincount(earlier, minlength=3) + ORDINARY_RESULTS

    def forecast(vintage: Vintage, targets: Targets, day: dt.date) -> pl.DataFrame:
        known, coming = timeline.before(day, walk.settings.window_days), timeline.between(day, ends[day])
        has_home, probits = timeline.matches.has_home[coming.matches], vintage.tuning.probits
        outlooks = {"elo": (elo[coming.matches], 1.0)} | _outlooks(timeline, targets, known, coming, vintage)
        chances = {
            model: probits[model].chances(edges, has_home, openness) for model, (edges, openness) in outlooks.items()
        }
        chances["base_rate"] = np.tile(counts / counts.sum(), (len(has_home), 1))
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
    return FORECASTS.concat(in_vintage(walk, first, slots, forecast))


def _outlooks(
    timeline: Timeline, targets: Targets, known: Window, coming: Window, vintage: Vintage
) -> dict[str, tuple[np.ndarray, np.ndarray | float]]:
    """Each model's edges and openness for the coming matches."""
    tuning = vintage.tuning
    models = [model for model in OUTCOMES if model in tuning.probits]
    if known.is_empty:
        return dict.fromkeys(
            [*models, *tuning.hierarchies], (np.zeros(coming.matches.stop - coming.matches.start), 1.0)
        )
    paper, path = fit_as_chosen(timeline, targets, known, {model: tuning.choices[model] for model in models}, ROUGH)
    edges = paper.edges(timeline, coming.matches, path)[:, 0]
    outlooks: dict[str, tuple[np.ndarray, np.ndarray | float]] = {
        model: (edges[:, run], 1.0) for run, model in enumerate(models)
    }
    for model, its_timeline in {"impact": timeline, "club": timeline.of_clubs}.items():
        problem = ImpactProblem(its_timeline, targets, known, tuning.hierarchies[model])
        margin, scoring = problem.margin(), problem.scoring()
        outlooks[model] = (
            expected_edges(margin, coming, margin.fit(tolerance=SEARCH_TOLERANCE)[0])[:, 0],
            expected_openness(scoring, coming, scoring.fit(tolerance=SEARCH_TOLERANCE)[0])[:, 0],
        )
    return outlooks
