"""The forecasts to beat: Elo, which knows clubs and scores, and the results' frequencies, which know nothing."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import compiled
from pm_pipeline.forecasting.probit import Probit, results_of
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.model import Fit, NoFit, Parameters, RatingModel
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.settings import Settings

POINTS_PER_GOAL, HOME_POINTS = 160, 60
STEP_SIZES, NEWCOMER_DEFICITS = (8, 12, 17, 24, 34, 48), (0, 60, 120)
ORDINARY_RESULTS = np.array([4.5, 2.6, 2.9])  # ten imagined matches, so that no base rate is ever 0


class EloRules(NamedTuple):
    k: float = 20
    newcomer_deficit: float = 60  # a promoted club that we do not know starts this far below average

    def __call__(self, timeline: Timeline) -> np.ndarray:
        """The home club's lead before each match, in about goals. A wider win moves the ratings more."""
        matches, points = timeline.matches, np.full(len(timeline.club_ids), np.nan)
        edges, first_points = np.empty(len(matches.day)), -float(self.newcomer_deficit) * matches.is_promoted
        _play_elo(
            float(self.k),
            matches.clubs,
            first_points,
            1.0 * matches.has_home,
            matches.goals @ [1.0, -1.0],
            points,
            edges,
        )
        return edges


@compiled
def _play_elo(
    k: float,
    clubs: np.ndarray,
    first_points: np.ndarray,
    has_home: np.ndarray,
    margins: np.ndarray,
    points: np.ndarray,
    edges: np.ndarray,
) -> None:
    for match in range(len(edges)):
        for side in range(2):
            if np.isnan(points[clubs[match, side]]):
                points[clubs[match, side]] = first_points[match, side]
        lead, margin = points[clubs[match, 0]] - points[clubs[match, 1]], margins[match]
        edges[match] = lead / POINTS_PER_GOAL
        expected = 1 / (1 + 10 ** (-(lead + HOME_POINTS * has_home[match]) / 400))
        gain = k * max(abs(margin), 1.0) ** 0.5 * ((margin > 0) + (margin == 0) / 2 - expected)
        points[clubs[match, 0]] += gain
        points[clubs[match, 1]] -= gain


@dataclass(frozen=True)
class EloFit(Fit):
    by_match: np.ndarray

    def edges(self, coming: Window) -> np.ndarray:
        return self.by_match[coming.matches]


class Elo(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        return EloFit(sample.timeline.derived(parameters.learned))

    def has_data(self, sample: Sample) -> bool:
        return True  # it remembers the matches before the window

    def grid(self, learned: Parameters, settings: Settings) -> list[Parameters]:
        return [Parameters(learned=EloRules(*rules)) for rules in product(STEP_SIZES, NEWCOMER_DEFICITS)]


@dataclass(frozen=True)
class Frequencies(NoFit):
    shares: np.ndarray

    def chances(self, sample: Sample, coming: Window, probit: Probit) -> np.ndarray:
        return np.tile(self.shares, (coming.match_count, 1))


class BaseRate(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        return Frequencies(parameters.learned)

    def has_data(self, sample: Sample) -> bool:
        return True

    def learn(self, recent: Sample) -> Parameters:
        results = results_of(recent.timeline.matches.goals[: recent.window.matches.stop])
        counts = np.bincount(results, minlength=3) + ORDINARY_RESULTS
        return Parameters(learned=counts / counts.sum())

    def grid(self, learned: Parameters, settings: Settings) -> list[Parameters]:
        return []


ELO = Elo("elo", "Elo", default=Parameters(learned=EloRules()), is_baseline=True)
BASE_RATE = BaseRate("base_rate", "Base rates", is_baseline=True)
