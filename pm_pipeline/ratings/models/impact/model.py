"""`impact` as a rating model, and `club`, which is the same without players."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.model import Fit, Parameters, RatingModel
from pm_pipeline.ratings.models.impact.fit import ROUGH, ImpactFit
from pm_pipeline.ratings.models.impact.problem import ImpactProblem, ImpactSettings, expected_edges
from pm_pipeline.ratings.models.impact.variances import learn_spreads
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.settings import Settings

PENALTY_FACTORS = (1 / 3, 1.0, 3.0)  # on the learned penalty: shown beside it, never chosen
UNSETTLED = "its spreads did not converge, so its intervals may be too wide or too narrow"


class Impact(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        settings = parameters.learned._replace(half_life_days=parameters.half_life_days)
        return ImpactFit(ImpactProblem(self._as_rated(sample), settings))

    def learn(self, recent: Sample) -> Parameters:
        learned, is_settled = (
            learn_spreads(self._as_rated(recent)) if self.has_data(recent) else (ImpactSettings(), True)
        )
        penalty = learned.noise[int(recent.has_shots.any())] / learned.spreads.own**2
        return Parameters(penalty, learned.half_life_days, learned, () if is_settled else (UNSETTLED,))

    def grid(self, learned: Parameters, settings: Settings) -> list[Parameters]:
        points = product(PENALTY_FACTORS, settings.half_lives_days)
        return [learned._replace(penalty=learned.penalty * factor, half_life_days=days) for factor, days in points]

    def grid_edges(self, sample: Sample, coming: Window, learned: Parameters, settings: Settings) -> np.ndarray:
        margin = ImpactProblem(self._as_rated(sample), learned.learned).margin(settings.half_lives_days)
        return expected_edges(margin, coming, np.hstack(list(margin.fit(np.array(PENALTY_FACTORS)[:, None], ROUGH))))

    def choose(self, learned: Parameters, errors: Mapping[Parameters, np.ndarray]) -> Parameters | None:
        """Forgetting widens every interval, so it has to win by more than a standard error."""
        errors = {point: each for point, each in errors.items() if point.penalty == learned.penalty}
        if (best := super().choose(learned, errors)) is None:
            return None
        gaps = {point: each - errors[best] for point, each in errors.items()}
        tied = (point for point, gap in gaps.items() if gap.mean() <= gap.std() / np.sqrt(len(gap)))
        return max(tied, key=lambda point: point.half_life_days)

    def _as_rated(self, sample: Sample) -> Sample:
        return sample


class Club(Impact):
    def _as_rated(self, sample: Sample) -> Sample:
        return replace(sample, timeline=sample.timeline.of_clubs)


IMPACT = Impact("impact", "Impact", default=Parameters(learned=ImpactSettings()))
CLUB = Club("club", "Clubs alone", default=IMPACT.default, is_baseline=True)
