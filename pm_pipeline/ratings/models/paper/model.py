"""`pm`, `xgpm` and `xppm` as rating models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pm_pipeline.parallel import a_core, in_threads
from pm_pipeline.ratings.model import Fit, Month, Parameters, RatingModel
from pm_pipeline.ratings.models.paper.fit import PaperFit
from pm_pipeline.ratings.models.paper.regression import Outcome, PaperProblem, Regression
from pm_pipeline.ratings.ridge.simd import LANES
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
        """The solver takes several problems in the time of one."""
        problem = PaperProblem.of(
            sample, [Regression(model.outcome, each.half_life_days) for model, each in parameters.items()]
        )
        penalties = [each.penalty for each in parameters.values()]
        (estimates,) = problem.ridge.fit(problem.rates, np.array([penalties]), ROUGH if sample.is_rough else EXACT)
        return [
            PaperFit(sample, penalty, problem.only(run), estimates[:, run]) for run, penalty in enumerate(penalties)
        ]

    def has_data(self, sample: Sample) -> bool:
        return not np.isnan(self.outcome(sample)).all()

    def grid_edges(self, months: Sequence[Month], learned: Parameters, settings: Settings) -> np.ndarray:
        def forecast(together: Sequence[Month]) -> np.ndarray:
            with a_core():  # several models and vintages are tuned at once
                problem = self.grid_problem([past for past, _ in together], settings)
                paths = problem.ridge.fit(problem.rates, np.array(settings.penalties)[:, None], ROUGH)
                return np.vstack(
                    [
                        problem.edges(past.timeline, coming.matches, path).reshape(coming.match_count, -1)
                        for (past, coming), path in zip(together, np.split(paths, len(together), axis=2), strict=True)
                    ]
                )

        return np.vstack(in_threads(forecast, filling_the_lanes(months, settings)))

    def grid_problem(self, pasts: Sequence[Sample], settings: Settings) -> PaperProblem:
        """Each half-life on each of the samples, which are in order."""
        regressions = [
            Regression(self.outcome, days, past.window) for past in pasts for days in settings.half_lives_days
        ]
        return PaperProblem.of(replace(pasts[0], window=pasts[0].window.through(pasts[-1].window)), regressions)


def filling_the_lanes(months: Sequence[Month], settings: Settings) -> list[Sequence[Month]]:
    """Neighbouring months are rated on nearly the same matches, so they can share the solver's passes over them."""
    count = max(LANES // len(settings.half_lives_days), 1)
    return [months[first : first + count] for first in range(0, len(months), count)]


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
