"""The paper's three ratings on one day, as tables."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from pm_pipeline.ratings.hierarchy import Hierarchy
from pm_pipeline.ratings.leagues import league_strengths
from pm_pipeline.ratings.panel import Panel, Targets, Window
from pm_pipeline.ratings.paper import FIXED_TERMS, Choice, PaperProblem, models_with_data
from pm_pipeline.ratings.posterior import draw
from pm_pipeline.ratings.roster import fixed_effects, roster
from pm_pipeline.ratings.schema import CONVERGENCE, EFFECTS, LEAGUE_STRENGTHS, RATINGS
from pm_pipeline.table import Frames

DRAWS = 96
NOISE_FLOOR = 0.1  # for a handful of stints that happen to fit exactly


def paper_ratings(
    panel: Panel, targets: Targets, window: Window, who: Hierarchy, choices: Mapping[str, Choice]
) -> pl.DataFrame:
    """`roster` rows with `model` and `rating`, and no errors."""
    models, problem, estimates = _fit(panel, targets, window, choices)
    players = roster(panel, who)
    return pl.concat(
        players.with_columns(model=pl.lit(model), rating=estimates[: len(who.players), run]).filter(
            _time(who, problem, run) > 0
        )
        for run, model in enumerate(models)
    )


def paper_tables(panel: Panel, targets: Targets, window: Window, choices: Mapping[str, Choice]) -> Frames:
    who, (models, problem, estimates) = Hierarchy.of(panel, window), _fit(panel, targets, window, choices)
    residuals = problem.rates - problem.ridge.predict(estimates)
    count, leagues = (len(who.players), problem.columns[len(who.players) : -len(FIXED_TERMS)] - len(panel.player_ids))
    players, on = roster(panel, who), who.appearances
    ratings, effects, strengths, checks = [], [], [], []
    for run, model in enumerate(models):
        weights, penalty = problem.ridge.match_weights[:, [run]], choices[model].penalty
        ridge, time = replace(problem.ridge, match_weights=weights), _time(who, problem, run)
        is_used = ridge.weights[:, 0] > 0
        noise = np.sqrt(max(np.mean((ridge.stint_weights * residuals[:, run] ** 2)[is_used]), NOISE_FLOOR))
        imbalance = ridge.imbalance(problem.rates[:, [run]], estimates[:, [run]], penalty)
        checks.append({"model": model, "parameters": ridge.size, "imbalance": imbalance})
        draws = draw(ridge, penalty, DRAWS)
        errors = noise * draws.errors(draws.parameters[:count], 1.0, time + penalty)
        columns = {"rating": estimates[:count, run], "std_error": errors}
        minutes = 90 * who.per_player(on.nineties * (weights[on.match, 0] > 0))
        ratings.append(players.with_columns(model=pl.lit(model), minutes=minutes, **columns).filter(time > 0))
        sampled = np.column_stack([estimates[:, run], noise * draws.parameters])
        terms = np.zeros((len(panel.competitions), DRAWS + 1))
        terms[leagues] = sampled[count : -len(FIXED_TERMS)]
        covered = panel.competitions.gather(np.unique(who.matches.competition[weights[:, 0] > 0])).implode()
        own_terms = pl.DataFrame({"league": panel.competitions.gather(leagues), "estimate": terms[leagues, 0]})
        own_terms = own_terms.filter(pl.col("league").is_in(covered)).with_columns(term="adapted:" + pl.col("league"))
        fixed = fixed_effects(panel, window, estimates[-len(FIXED_TERMS) :, run], is_used)
        effects += [frame.with_columns(model=pl.lit(model)) for frame in (fixed, own_terms)]
        strengths.append(
            league_strengths(model, panel, who, sampled[:count], terms).filter(pl.col("league").is_in(covered))
        )
    return {
        "ratings": RATINGS.concat(ratings),
        "convergence": CONVERGENCE.from_rows(checks),
        "effects": EFFECTS.concat(effects),
        "league_strengths": LEAGUE_STRENGTHS.concat(strengths),
    }


def _fit(
    panel: Panel, targets: Targets, window: Window, choices: Mapping[str, Choice]
) -> tuple[list[str], PaperProblem, np.ndarray]:
    models = models_with_data(panel, targets, window)
    problem = PaperProblem.of(panel, targets, window, [(model, choices[model].half_life_days) for model in models])
    return (
        models,
        problem,
        problem.ridge.fit(problem.rates, np.array([[choices[model].penalty for model in models]]))[0],
    )


def _time(who: Hierarchy, problem: PaperProblem, run: int) -> np.ndarray:
    return who.per_player(who.appearances.nineties * problem.ridge.match_weights[who.appearances.match, run])
