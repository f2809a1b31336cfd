"""The paper's regression, for several targets and half-lives at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pm_pipeline.ratings.design.timeline import HOME_AND_RED_CARDS, Timeline
from pm_pipeline.ratings.models.paper.adaptation import adapted_leagues
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.solver import Ridge
from pm_pipeline.ratings.sample import Sample

Outcome = Callable[[Sample], np.ndarray]  # of each stint, for the home side; NaN where the match cannot give it

FIXED_TERMS = dict(zip(HOME_AND_RED_CARDS, (0.0, 1.0, 10.0, 10.0), strict=True))  # with their penalties


def paper_design(timeline: Timeline) -> Design:
    """Players, then each league's adapted players, then home advantage and the three dismissals."""
    on, matches, starts = timeline.appearances, timeline.matches, timeline.starts
    rows, leagues = adapted_leagues(
        on.player, on.match, matches.day, matches.competition, matches.season, matches.is_league
    )
    adapted = Design.of_spells(
        starts, on.first[rows], on.last[rows], leagues, 1 - 2 * on.side[rows], len(timeline.competitions)
    )
    return timeline.players_design(-1).beside(adapted, Design.of_columns(starts, *timeline.home_and_red_cards()))


@dataclass(frozen=True)
class PaperProblem:
    """One problem for each outcome and half-life asked for, on the columns that the window uses."""

    ridge: Ridge
    rates: np.ndarray  # the targets per 90 minutes
    columns: np.ndarray  # of `paper_design`

    @classmethod
    def of(cls, sample: Sample, runs: Sequence[tuple[Outcome, float]]) -> "PaperProblem":
        timeline, window = sample.timeline, sample.window
        design = timeline.derived(paper_design).of_matches(window.matches)
        is_kept = design.is_used()
        is_kept[-len(FIXED_TERMS) :] = True
        columns, nineties = np.flatnonzero(is_kept), timeline.stints.nineties[window.stints]
        outcomes = np.column_stack([outcome(sample) for outcome, _ in runs])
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
        elevens = timeline.derived(paper_design).of_matches(matches).at_kick_off()[:, self.columns[free]]
        return np.stack([elevens @ path[free] for path in coefficients], axis=1)
