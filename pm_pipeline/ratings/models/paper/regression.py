"""The paper's three ratings: one ridge regression, with goals, xG or expected points as its target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.ridge.solver import EXACT, Ridge

# Each model's outcome of a stint for the home side; NaN where the match cannot give it.
OUTCOMES: dict[str, Callable[[Timeline, Targets, slice], np.ndarray]] = {
    "pm": lambda timeline, _, stints: timeline.stints.goals[stints] @ [1, -1],
    "xgpm": lambda _, targets, stints: targets.xg[stints] @ [1, -1],
    "xppm": lambda _, targets, stints: targets.xp[stints],
}
FIXED_TERMS = {"home_advantage": 0.0, "red_card_1": 1.0, "red_card_2": 10.0, "red_card_3": 10.0}  # with penalties


class Choice(NamedTuple):
    penalty: float
    half_life_days: float


DEFAULT_CHOICES = {"pm": Choice(200, 480), "xgpm": Choice(60, 480), "xppm": Choice(200, 480)}


@dataclass(frozen=True)
class PaperProblem:
    """One problem for each model and half-life asked for, on the columns that the window uses."""

    ridge: Ridge
    rates: np.ndarray  # the targets per 90 minutes
    columns: np.ndarray  # of `timeline.paper_design`

    @classmethod
    def of(
        cls, timeline: Timeline, targets: Targets, window: Window, runs: Sequence[tuple[str, float]]
    ) -> "PaperProblem":
        design = timeline.paper_design.of_matches(window.matches)
        is_kept = design.is_used()
        is_kept[-len(FIXED_TERMS) :] = True
        columns, nineties = np.flatnonzero(is_kept), timeline.stints.nineties[window.stints]
        outcomes = np.column_stack([OUTCOMES[model](timeline, targets, window.stints) for model, _ in runs])
        weights = timeline.decay(window, np.array([half_life for _, half_life in runs]))
        weights[np.isnan(outcomes[design.starts[:-1]])] = 0
        fixed_penalties, competitions = (
            np.array(list(FIXED_TERMS.values())),
            timeline.matches.competition[window.matches],
        )
        ridge = Ridge(design.keeping(columns), nineties, weights, fixed_penalties, competitions)
        return cls(ridge, np.nan_to_num(outcomes) / nineties[:, None], columns)

    def only(self, run: int) -> "PaperProblem":
        ridge = replace(self.ridge, match_weights=self.ridge.match_weights[:, [run]])
        return PaperProblem(ridge, self.rates[:, [run]], self.columns)

    def edges(self, timeline: Timeline, matches: slice, coefficients: np.ndarray) -> np.ndarray:
        """The home eleven's ratings minus the away eleven's, by match, penalty and problem."""
        free = slice(-len(FIXED_TERMS))
        elevens = timeline.paper_design.of_matches(matches).at_kick_off()[:, self.columns[free]]
        return np.stack([elevens @ path[free] for path in coefficients], axis=1)


def fit_as_chosen(
    timeline: Timeline, targets: Targets, window: Window, choices: Mapping[str, Choice], tolerance: float = EXACT
) -> tuple[PaperProblem, np.ndarray]:
    """One problem for each model of `choices`, and their path of one penalty."""
    problem = PaperProblem.of(
        timeline, targets, window, [(model, each.half_life_days) for model, each in choices.items()]
    )
    return problem, problem.ridge.fit(problem.rates, np.array([[each.penalty for each in choices.values()]]), tolerance)


def models_with_data(timeline: Timeline, targets: Targets, window: Window) -> list[str]:
    return [
        model for model, outcome in OUTCOMES.items() if not np.isnan(outcome(timeline, targets, window.stints)).all()
    ]
