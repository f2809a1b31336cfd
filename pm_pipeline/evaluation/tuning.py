"""Choosing each model's settings by how well ratings from earlier matches forecast the next month's."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.evaluation.calendar import month_starts
from pm_pipeline.evaluation.schema import TUNING_GRID
from pm_pipeline.forecasting.probit import DEFAULT_PROBIT, Probit, brier, cross_validated_brier, fit_probit, results_of
from pm_pipeline.parallel import in_threads, overlapping
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.model import Month, Parameters, RatingModel
from pm_pipeline.ratings.models import MODELS
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.scoring import Scoring
from pm_pipeline.settings import Settings

MONTHS = 24
WARM_UP_DAYS, WARM_UP_MATCHES = 45, 50
FEWEST_MATCHES, FEWEST_OF_EACH_RESULT = 200, 10


@dataclass(frozen=True)
class Tuning:
    """Both mappings are by name, of every model that had data."""

    parameters: dict[str, Parameters]
    probits: dict[str, Probit]
    grid: pl.DataFrame
    unconverged: list[str]  # for each fit that stopped short, the model and what follows

    @property
    def untuned(self) -> list[str]:
        return self.grid.filter(pl.col("brier").is_null())["model"].to_list()


@dataclass
class _Search:
    """Of one model's grid. It starts with what is used if nothing can be chosen."""

    chosen: Parameters
    probit: Probit = DEFAULT_PROBIT
    scores: dict[Parameters, dict[str, Any]] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"penalty": point.penalty, "half_life_days": point.half_life_days, "is_chosen": point == self.chosen}
            | score
            for point, score in self.scores.items() or [(self.chosen, {})]
        ]


def tune(
    timeline: Timeline,
    targets: Targets,
    before: dt.date,
    settings: Settings,
    models: Sequence[RatingModel] = MODELS,
    forecasts: bool = True,
    recall: Callable[[str, Callable[[], Any]], Any] = lambda _, search: search(),
) -> Tuning:
    """Each model's parameters and probit, knowing nothing of the matches on or after `before`.

    Unless it `forecasts`, baselines are left out, and so is a search that has one point to choose from.
    `recall` takes a model's name and its search, and may know the result already.
    """
    months = tuning_months(timeline, targets, before, settings.window_days)
    earlier = Sample(timeline, targets, timeline.between(dt.date.min, before))
    recent = Sample(timeline, targets, timeline.before(before, settings.window_days))
    models = [model for model in models if model.has_data(earlier) and (forecasts or not model.is_baseline)]

    def search(model: RatingModel) -> _Search:
        points = model.grid(learned := model.learn(recent), settings)
        if not months or not points or (points == [learned] and not forecasts):
            return _Search(learned)
        return recall(model.name, partial(_search, model, learned, months, settings))

    distinct = list(dict.fromkeys(model.probit_from or model for model in models))
    searched = dict(zip(distinct, overlapping(search, distinct, len(distinct)), strict=True))
    searches = {model: searched[model.probit_from or model] for model in models}
    rows = (
        row | {"model": model.name} | ({} if model.has_penalty else {"penalty": None, "half_life_days": None})
        for model, each in searches.items()
        if not model.is_baseline
        for row in each.rows()
    )
    return Tuning(
        {model.name: each.chosen for model, each in searches.items()},
        {model.name: each.probit for model, each in searches.items()},
        TUNING_GRID.from_rows(rows),
        [f"{model.name}: {doubt}" for model, each in searched.items() for doubt in each.doubts],
    )


def tuning_months(timeline: Timeline, targets: Targets, before: dt.date, window_days: int) -> list[Month]:
    starts = month_starts(timeline.corpus.first_date + dt.timedelta(days=WARM_UP_DAYS), before - dt.timedelta(days=1))
    months = [
        (timeline.before(start, window_days), timeline.between(start, end))
        for start, end in pairwise([*starts, before])
    ]
    return [
        Month(Sample(timeline, targets, past, is_rough=True), coming)
        for past, coming in months[-MONTHS:]
        if past.match_count >= WARM_UP_MATCHES and not coming.is_empty
    ]


def _search(model: RatingModel, learned: Parameters, months: list[Month], settings: Settings) -> _Search:
    timeline, targets = months[0].past.timeline, months[0].past.targets
    search, points = _Search(learned), model.grid(learned, settings)
    is_judged = np.concatenate([Sample(timeline, targets, coming).has_shots for _, coming in months]) | (
        not model.needs_shots
    )
    matches = np.concatenate([np.r_[coming.matches] for _, coming in months])[is_judged]
    results, has_home = results_of(timeline.matches.goals[matches]), timeline.matches.has_home[matches]
    if len(results) < FEWEST_MATCHES or np.bincount(results, minlength=3).min() < FEWEST_OF_EACH_RESULT:
        return search

    edges = model.grid_edges(months, learned, settings)[is_judged].T
    by_point = in_threads(lambda each: cross_validated_brier(each, has_home, results), edges)
    if failed := sum(np.isnan(each).any() for each in by_point):
        search.doubts.append(
            f"the probit did not converge at {failed} of its {len(points)} grid points, which are left out"
        )
    errors = {point: each for point, each in zip(points, by_point, strict=True) if not np.isnan(each).any()}
    if best := min(errors, key=lambda point: errors[point].mean(), default=None):
        common = {
            "base_rate_brier": brier(np.bincount(results) / len(results), results).mean(),
            "matches": len(results),
        }
        search.chosen, search.scores = best, {point: common | {"brier": each.mean()} for point, each in errors.items()}
        try:
            usual = np.concatenate([past.derived(Scoring.of).openness(coming) for past, coming in months])[
                is_judged
            ].mean()
            search.probit = fit_probit(edges[points.index(best)], has_home, results)._replace(
                usual_openness=float(usual)
            )
        except ConvergenceError as error:
            search.doubts.append(str(error))
    return search
