"""The forecasts to beat: Elo, which knows clubs and scores, and the results' frequencies, which know nothing."""

from dataclasses import dataclass

import numpy as np

from pm_pipeline.forecasting.outlook import Outlook
from pm_pipeline.forecasting.probit import Probit, results_of
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.model import Fit, Parameters, RatingModel
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.settings import Settings

K, HOME_POINTS, POINTS_PER_GOAL = 20, 60, 160
ORDINARY_RESULTS = np.array([4.5, 2.6, 2.9])  # ten imagined matches, so that no base rate is ever 0


def elo_edges(timeline: Timeline) -> np.ndarray:
    """The home club's lead in Elo before each match, in about goals. A wider win moves the ratings more."""
    matches, points, edges = timeline.matches, [0.0] * len(timeline.club_ids), []
    margins = (matches.goals @ [1, -1]).tolist()
    for (home, away), has_home, margin in zip(matches.clubs.tolist(), matches.has_home.tolist(), margins, strict=True):
        lead = points[home] - points[away]
        edges.append(lead / POINTS_PER_GOAL)
        expected = 1 / (1 + 10 ** (-(lead + HOME_POINTS * has_home) / 400))
        gain = K * max(abs(margin), 1) ** 0.5 * ((margin > 0) + (margin == 0) / 2 - expected)
        points[home] += gain
        points[away] -= gain
    return np.array(edges)


@dataclass(frozen=True)
class EloFit(Fit):
    timeline: Timeline

    def outlook(self, coming: Window) -> Outlook:
        return Outlook(self.timeline.derived(elo_edges)[coming.matches])


class Elo(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        return EloFit(sample.timeline)

    def has_data(self, sample: Sample) -> bool:
        return True  # it remembers the matches before the window

    def grid(self, learned: Parameters, settings: Settings) -> list[Parameters]:
        return [learned]


@dataclass(frozen=True)
class Frequencies(Fit):
    shares: np.ndarray

    def outlook(self, coming: Window) -> Outlook:
        return Outlook(np.zeros(coming.match_count))

    def chances(self, coming: Window, has_home: np.ndarray, probit: Probit) -> np.ndarray:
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


ELO = Elo("elo", "Elo", is_baseline=True)
BASE_RATE = BaseRate("base_rate", "Base rates", is_baseline=True)
