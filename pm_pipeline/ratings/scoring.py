"""How many goals each club's and competition's matches hold. It gives every model the same adjustment for draws."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import compiled
from pm_pipeline.forecasting.outlook import ORDINARY_GOALS, openness_of
from pm_pipeline.forecasting.probit import DRAW_ELASTICITY
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.results import Results
from pm_pipeline.ratings.design.timeline import Timeline, Window

# Standard deviations in goals per 90, of a club and then of a competition.
SPREADS, DRIFTS_PER_MATCH = np.array([0.18, 0.18, 0.25]), np.array([0.018, 0.018, 0.004])
MATCH_NOISE = np.array([1.65, 1.1])  # without shots, and with them
PRICED_GOALS_NOISE, ORDINARY_DRAW_BAND = 0.25, 0.37


class Rates(NamedTuple):
    """Goals per 90 for both sides together, beyond those of an ordinary match."""

    clubs: np.ndarray
    competitions: np.ndarray


@dataclass(frozen=True)
class Scoring:
    """A Kalman filter that keeps no covariances. Its arrays are by match, and by its two clubs and its competition."""

    timeline: Timeline
    terms: np.ndarray
    before: np.ndarray
    after: np.ndarray

    @classmethod
    def of(cls, timeline: Timeline, targets: Targets) -> "Scoring":
        results, matches, clubs = targets.derived(Results.of, timeline), timeline.matches, len(timeline.club_ids)
        terms = np.column_stack([matches.clubs, clubs + matches.competition])
        means, variances = np.zeros((2, clubs + len(timeline.competitions)))
        variances[terms] = SPREADS**2
        priced = ORDINARY_GOALS * (ORDINARY_DRAW_BAND / results.priced_draw_band.clip(0.1)) ** (1 / DRAW_ELASTICITY)
        precisions = np.column_stack(
            [
                results.nineties / MATCH_NOISE[results.has_shots.astype(int)] ** 2,
                ~np.isnan(priced) / PRICED_GOALS_NOISE**2,
            ]
        )
        noise = 1 / precisions.sum(axis=1)
        seen = noise * (precisions * np.column_stack([results.performance.sum(axis=1), np.nan_to_num(priced)])).sum(
            axis=1
        )
        before, after = np.empty((2, *terms.shape))
        _follow(results.days, terms, seen - ORDINARY_GOALS, noise, means, variances, before, after)
        return cls(timeline, terms, before, after)

    def openness(self, coming: Window) -> np.ndarray:
        """Of each match, as known on the day before it."""
        return np.asarray(openness_of(*self.before[coming.matches].T))

    def as_of(self, window: Window) -> Rates:
        clubs, known = len(self.timeline.club_ids), slice(window.matches.stop)
        rates = np.zeros(clubs + len(self.timeline.competitions))
        rates[self.terms[known].ravel()] = self.after[known].ravel()  # the last for each stands
        return Rates(rates[:clubs], rates[clubs:])


@compiled
def _follow(
    days: np.ndarray,
    terms: np.ndarray,
    seen: np.ndarray,
    noise: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
) -> None:
    """It forecasts all of a day's matches before it learns from any."""
    gained, pull, doubts = np.zeros(len(means)), np.zeros(len(means)), np.zeros(terms.shape)
    for day in range(len(days) - 1):
        today = range(days[day], days[day + 1])
        for match in today:
            surprise, doubt = seen[match], noise[match]
            for at, term in enumerate(terms[match]):
                before[match, at] = means[term]
                surprise, doubt = surprise - means[term], doubt + variances[term]
            for term in terms[match]:
                gained[term] += 1 / (doubt - variances[term])
                pull[term] += surprise / (doubt - variances[term])
        for match in today:
            for at, term in enumerate(terms[match]):
                doubts[match, at] = 1 / (1 / variances[term] + gained[term])
                after[match, at] = means[term] + doubts[match, at] * pull[term]
        for match in today:
            for at, term in enumerate(terms[match]):
                means[term], variances[term] = after[match, at], doubts[match, at] + DRIFTS_PER_MATCH[at] ** 2
                gained[term] = pull[term] = 0.0
