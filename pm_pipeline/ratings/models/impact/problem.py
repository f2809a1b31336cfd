"""`impact`: a player is his league's level, his club's level, a prior, and what his own minutes add.

Two regressions share that hierarchy. The *margin* explains goal difference, and gives each player's
offence plus defence. The *scoring* explains both sides' goals together, and gives offence minus defence.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.prior import Prior, priors
from pm_pipeline.ratings.models.impact.regression import Regression, Spreads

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


@dataclass(frozen=True)
class ImpactProblem:
    """On `timeline.of_clubs` it is `club`: the same model without players."""

    timeline: Timeline
    targets: Targets
    window: Window
    settings: ImpactSettings

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of(self.timeline, self.window)

    @cached_property
    def has_shots(self) -> np.ndarray:
        """By match."""
        return ~np.isnan(self.targets.xg[self.timeline.starts[self.window.matches], 0])

    def margin(self, half_lives: tuple[float, ...] = ()) -> Regression:
        design = self.timeline.margin_design.of_matches(self.window.matches)
        data = self._data(-1, half_lives or (self.settings.half_life_days,))
        return Regression(
            self.timeline, self.hierarchy, self.settings.spreads, self._priors[0], design, *data, MARGIN_PENALTIES
        )

    def scoring(self) -> Regression:
        design = self.timeline.scoring_design.of_matches(self.window.matches)
        data = self._data(1, (self.settings.half_life_days,))
        return Regression(
            self.timeline, self.hierarchy, SCORING_SPREADS, self._priors[1], design, *data, SCORING_PENALTIES
        )

    @cached_property
    def _priors(self) -> tuple[Prior, Prior]:
        return priors(self.timeline, self.targets, self.window, self.hierarchy)

    def _data(self, away_sign: int, half_lives: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        stints = self.window.stints
        goals, xg = (each[stints] @ [1, away_sign] for each in (self.timeline.stints.goals, self.targets.xg))
        outcomes = np.where(np.isnan(xg), goals, XG_SHARE * xg + (1 - XG_SHARE) * goals)
        noise = np.array(self.settings.noise)[self.has_shots.astype(int), None]
        return (
            outcomes,
            self.timeline.stints.nineties[stints],
            self.timeline.decay(self.window, np.array(half_lives)) / noise,
        )


def expected_edges(margin: Regression, coming: Window, parameters: np.ndarray) -> np.ndarray:
    """The home eleven's expected margin, before the home advantage that all competitions share."""
    elevens, matches = margin.elevens(coming, parameters), margin.timeline.matches
    own_home = margin.competition_effects(parameters, matches.competition[coming.matches])
    return elevens[:, 0] - elevens[:, 1] + own_home * matches.has_home[coming.matches, None]


def expected_openness(scoring: Regression, coming: Window, parameters: np.ndarray) -> np.ndarray:
    """Each match's expected goals, over those of an ordinary match."""
    extra = scoring.elevens(coming, parameters).sum(axis=1)
    extra += scoring.competition_effects(parameters, scoring.timeline.matches.competition[coming.matches])
    return 1 + extra / parameters[scoring.blocks["fixed"]][0].clip(1)
