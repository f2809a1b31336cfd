"""`pm`, `xgpm` and `xppm` as rating models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.model import Fit, Parameters, RatingModel
from pm_pipeline.ratings.models.paper.fit import PaperFit
from pm_pipeline.ratings.models.paper.regression import Outcome, PaperProblem
from pm_pipeline.ratings.ridge.solver import EXACT, ROUGH
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.settings import Settings


@dataclass(frozen=True)
class PaperModel(RatingModel):
    outcome: Outcome = field(kw_only=True)

    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        return self.fit_together(sample, {self: parameters})[0]

    @classmethod
    def fit_together(cls, sample: Sample, parameters: Mapping[Self, Parameters]) -> Sequence[Fit]:
        """The solver takes four problems in the time of one."""
        problem = PaperProblem.of(sample, [(model.outcome, each.half_life_days) for model, each in parameters.items()])
        penalties = [each.penalty for each in parameters.values()]
        (estimates,) = problem.ridge.fit(problem.rates, np.array([penalties]), ROUGH if sample.is_rough else EXACT)
        return [
            PaperFit(sample, penalty, problem.only(run), estimates[:, run]) for run, penalty in enumerate(penalties)
        ]

    def has_data(self, sample: Sample) -> bool:
        return not np.isnan(self.outcome(sample)).all()

    def grid_edges(self, sample: Sample, coming: Window, learned: Parameters, settings: Settings) -> np.ndarray:
        problem = PaperProblem.of(sample, [(self.outcome, days) for days in settings.half_lives_days])
        path = problem.ridge.fit(problem.rates, np.array(settings.penalties)[:, None], ROUGH)
        return problem.edges(sample.timeline, coming.matches, path).reshape(coming.match_count, -1)


PM = PaperModel("pm", "Goals (pm)", outcome=lambda sample: sample.timeline.stints.goals[sample.window.stints] @ [1, -1])
XGPM = PaperModel(
    "xgpm",
    "Expected goals (xgpm)",
    default=Parameters(penalty=60),
    outcome=lambda sample: sample.targets.xg[sample.window.stints] @ [1, -1],
    needs_shots=True,
)
XPPM = PaperModel(
    "xppm", "Expected points (xppm)", "points", outcome=lambda sample: sample.targets.xp[sample.window.stints]
)
