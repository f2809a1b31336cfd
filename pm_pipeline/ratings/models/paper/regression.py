"""The paper's regression, for several targets and half-lives at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pm_pipeline.ratings.design.timeline import HOME_AND_RED_CARDS, Timeline, Window
from pm_pipeline.ratings.models.paper.adaptation import adapted_leagues
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.solver import Ridge
from pm_pipeline.ratings.sample import Sample

Outcome = Callable[[Sample], np.ndarray]  # of each stint, for the home side; NaN where the match cannot give it

FIXED_TERMS = dict(zip(HOME_AND_RED_CARDS, (0.0, 1.0, 10.0, 10.0), strict=True))  # with their penalties


class Regression(NamedTuple):
    outcome: Outcome
    half_life_days: float
    window: Window | None = None  # if it is only a part of the sample's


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
    """One problem for each regression, on the columns that the window uses."""

    ridge: Ridge
    rates: np.ndarray  # the targets per 90 minutes
    columns: np.ndarray  # of `paper_design`

    @classmethod
    def of(cls, sample: Sample, regressions: Sequence[Regression]) -> "PaperProblem":
        timeline, window = sample.timeline, sample.window
        design = timeline.derived(paper_design).of_matches(window.matches)
        is_kept = design.is_used()
        is_kept[-len(FIXED_TERMS) :] = True
        columns, nineties = np.flatnonzero(is_kept), timeline.stints.nineties[window.stints]
        rates = {outcome: outcome(sample) / nineties for outcome in {run.outcome for run in regressions}}
        weights = np.zeros((window.match_count, len(regressions)))
        for number, (outcome, half_life, part) in enumerate(regressions):
            part = part or window
            own = slice(part.matches.start - window.matches.start, part.matches.stop - window.matches.start)
            is_known = ~np.isnan(rates[outcome][design.starts[own]])
            weights[own, number] = timeline.decay(part, half_life) * is_known
        fixed_penalties, competitions = (
            np.array(list(FIXED_TERMS.values())),
            timeline.matches.competition[window.matches],
        )
        ridge = Ridge(design.keeping(columns), nineties, weights, fixed_penalties, competitions)
        known = {outcome: np.where(np.isnan(each), 0, each) for outcome, each in rates.items()}
        return cls(ridge, np.column_stack([known[run.outcome] for run in regressions]), columns)

    def only(self, run: int) -> "PaperProblem":
        ridge = replace(self.ridge, match_weights=self.ridge.match_weights[:, [run]])
        return PaperProblem(ridge, self.rates[:, [run]], self.columns)

    def edges(self, timeline: Timeline, matches: slice, coefficients: np.ndarray) -> np.ndarray:
        """The home eleven's ratings minus the away eleven's, by match, penalty and problem."""
        free = slice(-len(FIXED_TERMS))
        elevens = timeline.derived(paper_design).of_matches(matches).at_kick_off()[:, self.columns[free]]
        return np.stack([elevens @ path[free] for path in coefficients], axis=1)
