"""`impact` before the team news, by the very path of `fixtures` and `predict`."""

from dataclasses import dataclass

import numpy as np

from pm_pipeline.forecasting.forecaster import Matchups, with_next_matches
from pm_pipeline.forecasting.probit import Probit
from pm_pipeline.ratings.ahead import look_ahead
from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.model import Fit
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.table import Frames


@dataclass(frozen=True)
class NoLineupsFit(Fit):
    sample: Sample
    impact: Frames

    def edges(self, coming: Window) -> np.ndarray:
        return np.asarray(self._matchups(coming).outlook.edge)

    def chances(self, sample: Sample, coming: Window, probit: Probit) -> np.ndarray:
        matchups = self._matchups(coming)
        return probit.chances(matchups.outlook, matchups.has_home)

    def _matchups(self, coming: Window) -> Matchups:
        timeline, window = self.sample.timeline, self.sample.window
        fixtures = with_next_matches(timeline.corpus.matches[coming.matches].drop("home_goals", "away_goals"))
        return look_ahead(timeline, window, self.impact, fixtures)[0].matchups(fixtures)
