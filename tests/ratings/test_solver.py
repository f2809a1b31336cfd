"""The solver, against dense algebra on a design that is built the slow and obvious way."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.ratings.models.paper.model import PM
from pm_pipeline.ratings.models.paper.regression import FIXED_TERMS, PaperProblem, Regression
from pm_pipeline.ratings.ridge import conjugate_gradients
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.solver import Ridge
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support.homes import prepared


def random_ridge(rng, problems):
    starts = np.append(0, rng.integers(1, 6, 40).cumsum())
    rows = rng.integers(-1, 2, (starts[-1], 12)) * (rng.random((starts[-1], 12)) < 0.5)
    weights = rng.random((40, problems)) * (rng.random((40, problems)) < 0.9)
    ridge = Ridge(
        Design.of_columns(starts, *rows.T),
        rng.random(starts[-1]),
        weights,
        np.array([0, 2.0]),
        rng.integers(0, 3, 40),
    )
    return ridge, rows


@pytest.mark.parametrize("path_length", [1, 5])
@pytest.mark.parametrize("seed", range(12))
def test_every_penalty_and_problem_matches_the_exact_solution(seed, path_length):
    rng = np.random.default_rng(seed)
    problems = rng.integers(1, 20)
    ridge, rows = random_ridge(rng, problems)
    targets, penalties = rng.normal(size=(len(rows), problems)), 10 ** rng.uniform(-2, 4, (path_length, problems))
    found = ridge.fit(targets, penalties)
    for step, problem in np.ndindex(penalties.shape):
        weighted = rows.T * ridge.weights[:, problem]
        prior = np.diag([*[penalties[step, problem]] * (ridge.size - 2), 0, 2])
        assert found[step, :, problem] == pytest.approx(
            np.linalg.solve(weighted @ rows + prior, weighted @ targets[:, problem]), abs=1e-7
        )


def test_the_solver_raises_rather_than_stop_short(monkeypatch):
    ridge, rows = random_ridge(np.random.default_rng(0), 1)
    with pytest.raises(ConvergenceError):
        ridge.fit(np.full((len(rows), 1), np.nan), np.ones((1, 1)))
    monkeypatch.setattr(conjugate_gradients, "MOST_ITERATIONS", 2)
    with pytest.raises(ConvergenceError):
        ridge.fit(np.ones((len(rows), 1)), np.ones((1, 1)))


def test_arrays_of_the_wrong_length_never_reach_the_compiled_loops():
    ridge, _ = random_ridge(np.random.default_rng(0), 1)
    with pytest.raises(ValueError, match="one weight for each stint"):
        replace(ridge, stint_weights=np.ones(3))
    with pytest.raises(ValueError, match="right-hand side"):
        ridge.solve(np.ones((3, 1)), np.ones((1, 1)))


def adapted(history, date, seasons):
    """The paper's rule, from one player's earlier league matches."""
    games = [(league, season) for day, league, season in history if 0 < (date - day).days <= 548]
    counts = {league: sum(each == league for each, _ in games) for league, _ in games}
    return [
        league
        for league, count in counts.items()
        if games.count((league, seasons[league])) >= 6
        or all(count > other for name, other in counts.items() if name != league)
    ]


def test_pm_is_the_papers_regression():
    data = prepared(simulate(Plan(190, leagues=2, clubs=6, transfer_share=0.4), seed=5))
    corpus, names = data.corpus, [*data.timeline.player_ids, *data.timeline.competitions]
    histories, seasons, rows, rates, weights = {}, {}, [], [], []
    for game in corpus.matches.iter_rows(named=True):
        seasons |= dict(corpus.matches.filter(pl.col("date") <= game["date"]).select("league", "season").rows())
        spells = (
            corpus.appearances.filter(match_id=game["match_id"])
            .select("player_id", "side", "first_stint", "last_stint")
            .rows()
        )
        for stint in corpus.stints.filter(match_id=game["match_id"]).iter_rows(named=True):
            row, short = dict.fromkeys(names, 0), 0
            for player, side, first, last in spells:
                sign = (1 if side == "home" else -1) * (first <= stint["stint"] <= last)
                short -= sign
                for name in [player, *adapted(histories.get(player, []), game["date"], seasons)]:
                    row[name] += sign
            age = (corpus.day_after - game["date"]).days
            rows.append([*row.values(), 1, *(np.sign(short) * (abs(short) >= k) for k in (1, 2, 3))])
            rates.append(90 * (stint["home_goals"] - stint["away_goals"]) / stint["minutes"])
            weights.append(stint["minutes"] / 90 * 0.5 ** (age / 400) * (age <= 730))
        for player, *_ in spells if game["kind"] == "league" else []:
            histories.setdefault(player, []).append((game["date"], game["league"], game["season"]))
    weighted = np.array(rows).T * weights
    exact = np.linalg.solve(weighted @ rows + np.diag([30] * len(names) + list(FIXED_TERMS.values())), weighted @ rates)
    problem, found = PaperProblem.of(data.sample, [Regression(PM.outcome, 400)]), np.zeros(len(exact))
    found[problem.columns] = problem.ridge.fit(problem.rates, np.array([[30]]))[0, :, 0]
    assert np.abs(found - exact).max() < 1e-6
    assert np.abs(exact[len(data.timeline.player_ids) : len(names)]).max() > 1e-3
