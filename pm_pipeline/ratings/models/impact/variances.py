"""Learning how widely players, clubs and leagues differ, and how noisy a match is, from the marginal likelihood.

Forecasts hardly depend on the players' spread, but the intervals do, so it is not chosen on a forecast's score.
"""

import numpy as np

from pm_pipeline.ratings.models.impact.problem import MARGIN_SPREADS, ImpactProblem, ImpactSettings
from pm_pipeline.ratings.models.impact.regression import UNIT_PENALTY
from pm_pipeline.ratings.sample import Sample

# Each log variance has a Student t prior around its default, which holds against noise and yields to real evidence.
DOUBT = {"own": 0.3, "club": 0.7, "league": 0.5}
TAILS = 2
PROBES = {"own": 11, "club": 4, "league": 4}
STEPS, LONGEST_STEP, SETTLED = 40, 1.0, 0.03
TOLERANCE = 1e-2
DEFAULT_NOISE_STINTS = 100


def learn_spreads(sample: Sample) -> tuple[ImpactSettings, bool]:
    """Fisher scoring on the log variances. With A the posterior precision and R = I - A⁻¹ on one block,
    the score is (|θ|² - tr R) / 2 and the information tr R² / 2. Random probes estimate both traces.

    Also returns whether the steps converged.
    """
    settings = ImpactSettings()
    for _ in range(STEPS):
        regression = ImpactProblem(sample, settings).margin(half_lives=(np.inf,))
        ridge, rng = regression.ridge, np.random.default_rng(0)
        probes = np.zeros((ridge.size, sum(PROBES.values())))
        names = np.repeat(list(PROBES), list(PROBES.values()))
        for column, name in enumerate(names):
            block = regression.blocks[name]
            probes[block, column] = rng.choice([-1, 1], block.stop - block.start)
        right_sides = np.hstack([ridge.project(ridge.weights * regression.rates[:, None]), probes])
        solved = ridge.solve(right_sides, UNIT_PENALTY, TOLERANCE)[0]
        estimates, explained = solved[:, :1], probes - solved[:, 1:]
        moves, fitted = {}, 0.0
        for name, doubt in DOUBT.items():
            block, spread = regression.blocks[name], getattr(settings.spreads, name)
            ours = explained[block][:, names == name]
            freedom = (ours * probes[block][:, names == name]).sum() / PROBES[name]
            score = ((estimates[block] ** 2).sum() - freedom) / 2
            strayed = 2 * np.log(spread / getattr(MARGIN_SPREADS, name))
            firmness = (TAILS + 1) / (TAILS * doubt**2 + strayed**2)
            information = (ours**2).sum() / PROBES[name] / 2 + firmness
            moves[name] = float(np.clip((score - firmness * strayed) / information, -LONGEST_STEP, LONGEST_STEP))
            fitted += freedom
        spreads = settings.spreads._replace(
            **{name: getattr(settings.spreads, name) * float(np.exp(move / 2)) for name, move in moves.items()}
        )
        residuals = regression.rates - ridge.predict(estimates)[:, 0]
        settings = settings._replace(spreads=spreads, noise=_noise(sample, residuals, fitted))
        if max(map(abs, moves.values())) < SETTLED:
            return settings, True
    return settings, False


def _noise(sample: Sample, residuals: np.ndarray, fitted: float) -> tuple[float, float]:
    """Stints count by their length, as they do in a player's record."""
    nineties = sample.timeline.stints.nineties[sample.window.stints]
    has_shots = sample.has_shots[sample.timeline.stints.match[sample.window.stints] - sample.window.matches.start]
    # The fit takes most from the longest stints.
    kept = max(1 - fitted * np.average(nineties, weights=nineties) / nineties.sum(), 0.5)
    imagined = DEFAULT_NOISE_STINTS * nineties.mean()
    without, with_shots = (
        float(
            (((nineties * residuals)[rows] ** 2).sum() / kept + imagined * default) / (nineties[rows].sum() + imagined)
        )
        for rows, default in zip((~has_shots, has_shots), ImpactSettings().noise, strict=True)
    )
    return without, with_shots
