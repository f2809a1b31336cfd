"""Forecasting every match from a date on. Models and settings are frozen on that date; ratings move twice a week."""

import datetime as dt

import numpy as np
import polars as pl

from pm_pipeline.evaluation.calendar import refit_days
from pm_pipeline.evaluation.elo import elo_edges
from pm_pipeline.evaluation.past import Past, Vintage, in_vintage
from pm_pipeline.evaluation.probit import results_of
from pm_pipeline.evaluation.schema import FORECASTS
from pm_pipeline.evaluation.tuning import SEARCH_TOLERANCE
from pm_pipeline.ratings.arrays import Targets
from pm_pipeline.ratings.impact import ImpactProblem, expected_edges, expected_openness
from pm_pipeline.ratings.panel import Panel, Window
from pm_pipeline.ratings.paper import OUTCOMES, fit_as_chosen
from pm_pipeline.ratings.solver import ROUGH

ORDINARY_RESULTS = np.array([4.5, 2.6, 2.9])  # ten imagined matches, so that no base rate is ever 0


def backtest(past: Past, first: dt.date) -> pl.DataFrame:
    panel = past.panel
    days = refit_days(first, panel.corpus.day_after)
    ends = dict(zip(days, [*days[1:], panel.corpus.day_after], strict=False))
    elo = elo_edges(panel)
    earlier = results_of(panel.matches.goals[panel.between(dt.date.min, first).matches])
    counts = np.bincount(earlier, minlength=3) + ORDINARY_RESULTS

    def forecast(vintage: Vintage, targets: Targets, day: dt.date) -> pl.DataFrame:
        known, coming = panel.before(day, past.settings.window_days), panel.between(day, ends[day])
        has_home, probits = panel.matches.has_home[coming.matches], vintage.tuning.probits
        outlooks = {"elo": (elo[coming.matches], 1.0)} | _outlooks(panel, targets, known, coming, vintage)
        chances = {
            model: probits[model].chances(edges, has_home, openness) for model, (edges, openness) in outlooks.items()
        }
        chances["base_rate"] = np.tile(counts / counts.sum(), (len(has_home), 1))
        match_ids = panel.corpus.matches["match_id"][coming.matches]
        return FORECASTS.concat(
            pl.DataFrame(each, ["p_home", "p_draw", "p_away"], orient="row").with_columns(
                match_ids, model=pl.lit(model)
            )
            for model, each in chances.items()
        )

    slots = {
        day: (f"backtest-{day}", past.key(end, first))
        for day, end in ends.items()
        if not panel.between(day, end).is_empty
    }
    return FORECASTS.concat(in_vintage(past, first, slots, forecast))


def _outlooks(
    panel: Panel, targets: Targets, known: Window, coming: Window, vintage: Vintage
) -> dict[str, tuple[np.ndarray, np.ndarray | float]]:
    """Each model's edges and openness for the coming matches."""
    tuning = vintage.tuning
    models = [model for model in OUTCOMES if model in tuning.probits]
    if known.is_empty:
        return dict.fromkeys(
            [*models, *tuning.hierarchies], (np.zeros(coming.matches.stop - coming.matches.start), 1.0)
        )
    paper, path = fit_as_chosen(panel, targets, known, {model: tuning.choices[model] for model in models}, ROUGH)
    edges = paper.edges(panel, coming.matches, path)[:, 0]
    outlooks: dict[str, tuple[np.ndarray, np.ndarray | float]] = {
        model: (edges[:, run], 1.0) for run, model in enumerate(models)
    }
    for model, its_panel in {"impact": panel, "club": panel.of_clubs}.items():
        problem = ImpactProblem(its_panel, targets, known, tuning.hierarchies[model])
        margin, scoring = problem.margin(), problem.scoring()
        outlooks[model] = (
            expected_edges(margin, coming, margin.fit(tolerance=SEARCH_TOLERANCE)[0])[:, 0],
            expected_openness(scoring, coming, scoring.fit(tolerance=SEARCH_TOLERANCE)[0])[:, 0],
        )
    return outlooks
