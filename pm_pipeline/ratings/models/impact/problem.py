"""The two regressions behind `impact`.

They share one hierarchy. The *margin* explains goal difference, and gives each player's
offence plus defence. The *scoring* explains both sides' goals together, and gives offence minus defence.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pm_pipeline.forecasting.outlook import edge_between, openness_of
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.prior import Prior, priors
from pm_pipeline.ratings.models.impact.regression import Regression, Spreads
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.sample import Sample

XG_SHARE = 0.75  # of the target in a match with shots; the rest is goals
MARGIN_SPREADS = Spreads(own=0.063, club=0.52, league=0.6, promoted=0.15, competition=(0.1, 0.3))
SCORING_SPREADS = Spreads(own=0.035, club=0.25, league=0.0, promoted=0.0, competition=(0.3,))
MARGIN_PENALTIES = np.array([0.1, 0.5, 5.0, 5.0])  # home advantage and the three dismissals
SCORING_PENALTIES = np.array([0.0, 1.0, 1.0])


class ImpactSettings(NamedTuple):
    spreads: Spreads = MARGIN_SPREADS
    half_life_days: float = 480
    # The variance of a match's target around its expectation, without shots and with them.
    noise: tuple[float, float] = (2.7, 0.9)


def margin_design(timeline: Timeline) -> Design:
    """For the goal difference: players, each competition's home advantage and dismissals, and the paper's terms.

    Without the competitions' own dismissals, chance differences in them would pass for league strength.
    """
    fixed = timeline.home_and_red_cards()
    by_competition = (timeline.competition_design(values) for values in (fixed[0], -timeline.stints.manpower))
    return timeline.players_design(-1).beside(*by_competition, Design.of_columns(timeline.starts, *fixed))


def scoring_design(timeline: Timeline) -> Design:
    """For both sides' goals together: players, competitions, a constant, the time and a side being short."""
    stints, ones = timeline.stints, np.ones(len(timeline.stints.clock))
    fixed = Design.of_columns(timeline.starts, ones, stints.clock / 90 - 0.5, stints.manpower != 0)
    return timeline.players_design(1).beside(timeline.competition_design(ones), fixed)


@dataclass(frozen=True)
class ImpactProblem:
    sample: Sample
    settings: ImpactSettings

    def margin(self, half_lives: tuple[float, ...] = ()) -> Regression:
        """With one problem for each of `half_lives`, if any are given."""
        data = self._data(margin_design, -1, half_lives or (self.settings.half_life_days,))
        return Regression(
            self.sample.timeline, self.sample.hierarchy, self.settings.spreads, self._priors[0], *data, MARGIN_PENALTIES
        )

    def scoring(self) -> Regression:
        data = self._data(scoring_design, 1, (self.settings.half_life_days,))
        return Regression(
            self.sample.timeline, self.sample.hierarchy, SCORING_SPREADS, self._priors[1], *data, SCORING_PENALTIES
        )

    @cached_property
    def _priors(self) -> tuple[Prior, Prior]:
        return priors(self.sample)

    def _data(
        self, design: Callable[[Timeline], Design], away_sign: int, half_lives: tuple[float, ...]
    ) -> tuple[Design, np.ndarray, np.ndarray, np.ndarray]:
        timeline, window = self.sample.timeline, self.sample.window
        goals, xg = (each[window.stints] @ [1, away_sign] for each in (timeline.stints.goals, self.sample.targets.xg))
        noise = np.array(self.settings.noise)[self.sample.has_shots.astype(int), None]
        return (
            timeline.derived(design).of_matches(window.matches),
            np.where(np.isnan(xg), goals, XG_SHARE * xg + (1 - XG_SHARE) * goals),
            timeline.stints.nineties[window.stints],
            timeline.decay(window, np.array(half_lives)) / noise,
        )


def expected_edges(margin: Regression, coming: Window, parameters: np.ndarray) -> np.ndarray:
    """By match and column of `parameters`."""
    elevens, matches = margin.elevens(coming, parameters), margin.timeline.matches
    own_home = margin.competition_effects(parameters, matches.competition[coming.matches])
    return edge_between(elevens[:, 0], elevens[:, 1], own_home * matches.has_home[coming.matches, None])


def expected_openness(scoring: Regression, coming: Window, parameters: np.ndarray) -> np.ndarray:
    """By match and column of `parameters`."""
    elevens = scoring.elevens(coming, parameters)
    extra_goals = scoring.competition_effects(parameters, scoring.timeline.matches.competition[coming.matches])
    return openness_of(elevens[:, 0], elevens[:, 1], extra_goals, parameters[scoring.blocks["fixed"]][0])
