"""The tuning grid's ridge fits, beside scikit-learn's and glmnet's, at equal accuracy and on the same cores.

The peers cannot give the dismissal terms penalties of their own, so here we too penalise them like players.
Our time includes building each problem; the peers are handed theirs ready made.
"""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.linear_model import Ridge

from benchmarks.common import print_table, timed
from pm_pipeline.evaluation.tuning import tuning_months
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.parallel import in_threads, thread_count
from pm_pipeline.ratings.models.paper.model import PM, XGPM, XPPM, filling_the_lanes
from pm_pipeline.ratings.models.paper.regression import FIXED_TERMS, PaperProblem
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.solver import EXACT, ROUGH
from pm_pipeline.steps import ratings

ACCURACY = 1e-5
SAMPLED_DATES = 4


def report_fits(name, home):
    print_table(
        [f"Ridge grid, {name}", "Seconds", "Times ours", "Largest error"], compare_fits(HomeRun(Home.locate(home)))
    )


def compare_fits(run):
    """Rows of the solver, its seconds, how many times ours that is, and its largest error."""
    timeline, targets, settings = run.view(ratings.timeline), run.view(ratings.targets), run.settings
    months = tuning_months(timeline, targets, timeline.corpus.day_after, settings.window_days)[-SAMPLED_DATES:]
    penalties, models = (
        np.array(settings.penalties),
        [each for each in (PM, XGPM, XPPM) if each.has_data(months[0].past)],
    )
    tasks = [(model, [past for past, _ in each]) for model in models for each in filling_the_lanes(months, settings)]

    def problem_of(model, pasts):
        problem = model.grid_problem(pasts, settings)
        design, home = problem.ridge.design, problem.ridge.size - len(FIXED_TERMS)
        home_last = np.r_[:home, home + 1 : problem.ridge.size, home]
        ridge = replace(
            problem.ridge, design=Design(design.steps[:, home_last], design.starts), fixed_penalties=np.zeros(1)
        )
        return PaperProblem(ridge, problem.rates, problem.columns[home_last])

    # A peer gets each date's own matches and columns, and no others.
    alone = {(model, past.window.day): problem_of(model, [past]) for model in models for past, _ in months}

    def ours(tolerance):
        def fit(task):
            problem = problem_of(*task)
            return problem.columns, problem.ridge.fit(problem.rates, penalties[:, None], tolerance)

        return in_threads(fit, tasks)

    def as_the_peers_give_them(fits):
        parts = []
        for (model, pasts), (columns, paths) in zip(tasks, fits, strict=True):
            for past, path in zip(pasts, np.split(paths, len(pasts), axis=2), strict=True):
                parts.append(
                    path[:, np.isin(columns, alone[model, past.window.day].columns)].transpose(2, 0, 1).ravel()
                )
        return np.concatenate(parts)

    exact = as_the_peers_give_them(ours(EXACT))
    designs = [alone[models[0], past.window.day].ridge.design.rows()[:, :-1] for past, _ in months]
    problems = [
        (number % len(months), problem.rates[:, column].copy(), problem.ridge.weights[:, column].copy())
        for number, problem in enumerate(alone.values())
        for column in range(problem.rates.shape[1])
    ]
    seconds, fits = min((timed(lambda: ours(ROUGH)) for _ in range(3)), key=lambda each: each[0])
    results = {"Ours": (seconds, as_the_peers_give_them(fits))}
    results |= scikit_learn(designs, problems, penalties, exact)
    if shutil.which("Rscript"):
        results |= glmnet(designs, problems, penalties, exact)
    return [
        (name, f"{seconds:.2f}", f"{seconds / results['Ours'][0]:.1f}", f"{np.abs(found - exact).max():.0e}")
        for name, (seconds, found) in results.items()
    ]


def _scikit_learn_path(design, target, weights, penalties, solver, tolerance):
    fits = (Ridge(penalty, solver=solver, tol=tolerance).fit(design, target, weights) for penalty in penalties)
    return np.concatenate([np.append(fit.coef_, fit.intercept_) for fit in fits])


def scikit_learn(designs, problems, penalties, exact):
    """Both sparse solvers do the whole grid, because one fit does not tell which is faster over it."""
    with Parallel(thread_count()) as workers:
        workers(delayed(_scikit_learn_path)(np.eye(2), [0, 1], None, [1], "lsqr", 1) for _ in range(8))  # start them

        def attempt(solver, count, tolerance):
            calls = [
                delayed(_scikit_learn_path)(designs[date], target, weights, penalties, solver, tolerance)
                for date, target, weights in problems[:count]
            ]
            return timed(lambda: np.concatenate(workers(calls)))

        tolerances = 10.0 ** -np.arange(4, 12, 0.5)
        return {
            f"scikit-learn, {solver}": _loosest_accurate(partial(attempt, solver), tolerances, len(problems), exact)
            for solver in ("sparse_cg", "lsqr")
        }


def glmnet(designs, problems, penalties, exact):
    with tempfile.TemporaryDirectory() as name:
        folder, arrays = Path(name), {"penalties": penalties}
        for date, design in enumerate(map(sparse.csc_array, designs)):
            arrays |= {f"{date}.i": design.indices, f"{date}.p": design.indptr, f"{date}.x": design.data}
            arrays[f"{date}.shape"] = design.shape
        for number, (_, target, weights) in enumerate(problems):
            arrays |= {f"y{number}": target, f"w{number}": weights}
        for file, values in arrays.items():
            np.asarray(values, dtype=float).tofile(folder / file)

        def attempt(count, threshold):
            (folder / "runs.csv").write_text("date\n" + "".join(f"{date}\n" for date, _, _ in problems[:count]))
            command = ["Rscript", Path(__file__).with_name("glmnet.R"), folder, str(threshold), str(thread_count())]
            return float(subprocess.check_output(command)), np.fromfile(folder / "coefficients")

        return {"glmnet": _loosest_accurate(attempt, 10.0 ** -np.arange(11, 21), len(problems), exact)}


def _loosest_accurate(attempt, tolerances, count, exact):
    """The first attempt that is accurate on every problem. One problem rules out most tolerances cheaply."""

    def accurate(result):
        return np.abs(result[1] - exact[: len(result[1])]).max() <= ACCURACY

    for tolerance in tolerances:
        if accurate(attempt(1, tolerance)) and accurate(result := attempt(count, tolerance)):
            return result
    raise RuntimeError(f"No tolerance brings this peer within {ACCURACY} of the exact coefficients.")
