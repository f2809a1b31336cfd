"""Choosing each model's settings by how well ratings from earlier matches forecast the next month's."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.evaluation.calendar import month_starts
from pm_pipeline.evaluation.elo import elo_edges
from pm_pipeline.evaluation.schema import TUNING_GRID
from pm_pipeline.forecasting.probit import DEFAULT_PROBIT, Probit, brier, cross_validated_brier, fit_probit, results_of
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.problem import ImpactProblem, ImpactSettings, expected_edges
from pm_pipeline.ratings.models.impact.variances import learn_spreads
from pm_pipeline.ratings.models.paper.regression import DEFAULT_CHOICES, Choice, PaperProblem, models_with_data
from pm_pipeline.ratings.ridge.solver import ROUGH
from pm_pipeline.settings import Settings

MONTHS = 24
WARM_UP_DAYS, WARM_UP_MATCHES = 45, 50
FEWEST_MATCHES = 200
PENALTY_FACTORS = (1 / 3, 1.0, 3.0)  # on impact's learned penalties: shown beside them, never chosen
SEARCH_TOLERANCE = 1e-2

Month = tuple[Window, Window]  # the matches rated on, and those forecast


@dataclass(frozen=True)
class Tuning:
    choices: dict[str, Choice]
    hierarchies: dict[str, ImpactSettings]  # of impact and club
    probits: dict[str, Probit]  # of every model that had data, and of elo
    grid: pl.DataFrame
    unconverged: list[str]  # for each fit that stopped short, the model and what follows

    @property
    def untuned(self) -> list[str]:
        return self.grid.filter(pl.col("brier").is_null())["model"].to_list()


def tune(timeline: Timeline, targets: Targets, before: dt.date, settings: Settings) -> Tuning:
    """Knows nothing of the matches on or after `before`."""
    months = tuning_months(timeline, before, settings.window_days)
    coming = np.concatenate([np.r_[month[1].matches] for month in months] + [np.empty(0, dtype=int)])
    choices, hierarchies = dict(DEFAULT_CHOICES), {}
    doubts: dict[str, list[str]] = defaultdict(list)
    probits, rows = {"elo": _probit(timeline, coming, elo_edges(timeline)[coming], doubts["elo"])}, []
    recent = timeline.before(before, settings.window_days)
    for name, its_timeline in {"impact": timeline, "club": timeline.of_clubs}.items():
        learned, is_settled = (
            (ImpactSettings(), True) if recent.is_empty else learn_spreads(its_timeline, targets, recent)
        )
        if not is_settled:
            doubts[name].append("its spreads did not converge, so its intervals may be too wide or too narrow")
        has_shots = "xgpm" in models_with_data(timeline, targets, recent)
        penalty = learned.noise[has_shots] / learned.spreads.own**2
        points = [Choice(penalty * f, h) for f, h in product(PENALTY_FACTORS, settings.half_lives_days)]
        edges = _hierarchy_edges(its_timeline, targets, months, learned, settings)
        default = Choice(penalty, learned.half_life_days)
        choice, probits[name], grid = _choose(
            timeline, coming, edges, points, default, doubts[name], only_penalty=penalty
        )
        hierarchies[name] = learned._replace(half_life_days=choice.half_life_days)
        rows += [row | {"model": name} for row in grid if name == "impact"]
    points = [Choice(*point) for point in product(settings.penalties, settings.half_lives_days)]
    for model in models_with_data(timeline, targets, timeline.between(dt.date.min, before)):
        # xgpm is judged only on matches of the kind that it has learned from.
        is_known = ~np.isnan(targets.xg[timeline.starts[coming], 0]) | (model != "xgpm")
        edges = paper_edges(timeline, targets, months, model, settings)[is_known]
        choices[model], probits[model], grid = _choose(
            timeline, coming[is_known], edges, points, choices[model], doubts[model]
        )
        rows += [row | {"model": model} for row in grid]
    unconverged = [f"{model}: {doubt}" for model, found in doubts.items() for doubt in found]
    return Tuning(choices, hierarchies, probits, TUNING_GRID.from_rows(rows), unconverged)


def tuning_months(timeline: Timeline, before: dt.date, window_days: int) -> list[Month]:
    starts = month_starts(timeline.corpus.first_date + dt.timedelta(days=WARM_UP_DAYS), before - dt.timedelta(days=1))
    months = [
        (timeline.before(start, window_days), timeline.between(start, end))
        for start, end in zip(starts, [*starts[1:], before], strict=False)
    ]
    return [
        (past, coming)
        for past, coming in months[-MONTHS:]
        if past.matches.stop - past.matches.start >= WARM_UP_MATCHES and not coming.is_empty
    ]


def paper_edges(
    timeline: Timeline, targets: Targets, months: list[Month], model: str, settings: Settings
) -> np.ndarray:
    """By match and grid point."""
    runs = [(model, half_life) for half_life in settings.half_lives_days]

    def forecast(month: Month) -> np.ndarray:
        problem = PaperProblem.of(timeline, targets, month[0], runs)
        path = problem.ridge.fit(problem.rates, np.array(settings.penalties)[:, None], ROUGH)
        return problem.edges(timeline, month[1].matches, path).reshape(-1, len(settings.penalties) * len(runs))

    return np.vstack(in_threads(forecast, months) or [np.empty((0, 1))])


def _hierarchy_edges(
    timeline: Timeline, targets: Targets, months: list[Month], learned: ImpactSettings, settings: Settings
) -> np.ndarray:
    def forecast(month: Month) -> np.ndarray:
        past, coming = month
        problem = ImpactProblem(timeline, targets, past, learned)
        regression = problem.margin(half_lives=settings.half_lives_days)
        path = regression.fit(np.array(PENALTY_FACTORS)[:, None], SEARCH_TOLERANCE)
        return expected_edges(regression, coming, np.hstack(list(path)))

    return np.vstack(in_threads(forecast, months) or [np.empty((0, 1))])


def _choose(
    timeline: Timeline,
    matches: np.ndarray,
    edges: np.ndarray,
    points: list[Choice],
    default: Choice,
    doubts: list[str],
    only_penalty: float | None = None,
) -> tuple[Choice, Probit, list[dict[str, Any]]]:
    results, has_home = results_of(timeline.matches.goals[matches]), timeline.matches.has_home[matches]
    if not _is_enough(results):
        return default, DEFAULT_PROBIT, [default._asdict() | {"is_chosen": True}]
    errors = np.array(in_threads(lambda column: cross_validated_brier(column, has_home, results), edges.T))
    scores = errors.mean(axis=1)
    allowed = [index for index, point in enumerate(points) if only_penalty in (None, point.penalty)]
    if failed := np.isnan(scores).sum():
        doubts.append(f"the probit did not converge at {failed} of its {len(points)} grid points, which are left out")
    if not (allowed := [index for index in allowed if not np.isnan(scores[index])]):
        return default, DEFAULT_PROBIT, [default._asdict() | {"is_chosen": True}]
    best = min(allowed, key=lambda index: scores[index])
    if only_penalty:
        # Forgetting widens every interval, so it has to win by more than a standard error.
        is_tied = scores - scores[best] <= (errors - errors[best]).std(axis=1) / np.sqrt(len(results))
        best = max((index for index in allowed if is_tied[index]), key=lambda index: points[index].half_life_days)
    common = {"base_rate_brier": brier(np.bincount(results) / len(results), results).mean(), "matches": len(results)}
    rows = [
        point._asdict() | common | {"brier": score, "is_chosen": index == best}
        for index, (point, score) in enumerate(zip(points, scores, strict=True))
        if not np.isnan(score)
    ]
    return points[best], _probit(timeline, matches, edges[:, best], doubts), rows


def _probit(timeline: Timeline, matches: np.ndarray, edges: np.ndarray, doubts: list[str]) -> Probit:
    results = results_of(timeline.matches.goals[matches])
    try:
        return fit_probit(edges, timeline.matches.has_home[matches], results) if _is_enough(results) else DEFAULT_PROBIT
    except ConvergenceError as error:
        doubts.append(str(error))
        return DEFAULT_PROBIT


def _is_enough(results: np.ndarray) -> bool:
    return len(results) >= FEWEST_MATCHES and np.bincount(results, minlength=3).min() >= 10
