"""Players' ratings on one day, from the filter's state: their parts, offence and defence, and errors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from propcache import cached_property
from scipy import sparse

from pm_pipeline.compiled import compiled
from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.models.impact.careers import on_off, own_spread, usual_role
from pm_pipeline.ratings.models.impact.dependence import Dependence
from pm_pipeline.ratings.models.impact.groups import club_groups
from pm_pipeline.ratings.models.impact.measures import (
    FORMER_CLUB,
    carried,
    match_noise,
    measure_parts,
    measure_signs,
    standing,
)
from pm_pipeline.ratings.models.impact.signal import Signal
from pm_pipeline.ratings.models.impact.signs import BY_SIGN, PARTS, SIGN_COUNT
from pm_pipeline.ratings.models.impact.state import State
from pm_pipeline.ratings.models.impact.terms import level_term
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.scoring import Rates

FRINGE_WIDENING, FRINGE_NINETIES = 0.5, 6  # extra variance, where the signs have had little to go on


class Measured(NamedTuple):
    standings: np.ndarray  # by club of the timeline; the rest are by player of the sample
    signs: np.ndarray
    named_signs: np.ndarray  # the same memory, as records
    parts_and_offence: np.ndarray
    on_off_kept: np.ndarray


@compiled
def _measure(
    state: State, players: np.ndarray, signals: np.ndarray, extra_goals: np.ndarray, day: int, found: Measured
) -> None:
    for club in range(len(state.clubs)):
        found.standings[club] = standing(state, club) if state.clubs[club].league >= 0 else 0.0
    for at in range(len(players)):
        player = state.players[players[at]]
        role, club = usual_role(player, -1), player.club
        measure_signs(state, player, role, signals[at], day, found.named_signs[at])
        parts = found.parts_and_offence[at]
        measure_parts(state, player, role, found.signs[at], found.standings[club], extra_goals[club], parts)
        found.on_off_kept[at] = on_off(player, 0, match_noise(state))[1]


@dataclass(frozen=True)
class Estimates:
    """Arrays are by player of the sample. Each rating is against the average player of its comparison group."""

    sample: Sample
    state: State
    scoring: Rates

    def table(self) -> pl.DataFrame:
        *parts, offence = self._centred(self.measured.parts_and_offence).T
        shared_variance = self._dependence.variances(self.state.levels.covariance)
        return self.sample.roster.with_columns(
            **{f"from_{name}": each for name, each in zip(PARTS, parts, strict=True)},
            rating=sum(parts),
            offence=offence,
            defence=sum(parts) - offence,
            std_error=np.sqrt(shared_variance + self._club_errors**2 + self._own_errors**2),
            comparison_group=self.groups[self._clubs],
        )

    @property
    def ratings(self) -> np.ndarray:
        return self._centred(self.measured.parts_and_offence)[:, :-1].sum(axis=1)

    def draws(self, count: int) -> np.ndarray:
        """Around the ratings, by player and draw."""
        rng, levels = np.random.default_rng(0), self.state.levels
        shared = rng.multivariate_normal(0 * levels.shared, levels.covariance, count, method="eigh").T
        of_clubs = rng.standard_normal((len(levels.offsets), count))[self._clubs] * self._club_errors[:, None]
        return (
            self._dependence.times(shared) + of_clubs + rng.standard_normal(of_clubs.shape) * self._own_errors[:, None]
        )

    @property
    def averages(self) -> np.ndarray:
        """By comparison group: the average player, on the filter's own scale."""
        return (self._group_shares @ self.measured.parts_and_offence[:, :-1]).sum(axis=1)

    @cached_property
    def own_spread(self) -> float:
        players, careers = self.sample.hierarchy.players, self.state.players
        return own_spread(careers.on[players, 0], careers.off[players, 0])

    @cached_property
    def groups(self) -> np.ndarray:
        """By club of the timeline."""
        return club_groups(self.sample, self.state.players.club)

    @cached_property
    def measured(self) -> Measured:
        players, day, state = self.sample.hierarchy.players, self.sample.window.day, self.state
        signs, parts = np.empty((len(players), SIGN_COUNT)), np.empty((len(players), len(PARTS) + 1))
        found = Measured(np.empty(len(state.clubs)), signs, signs.view(BY_SIGN)[:, 0], parts, np.empty(len(players)))
        signals = self.sample.timeline.derived(Signal.of).before(players, day)
        _measure(state, players, signals, self.scoring.clubs, day, found)
        return found

    def _centred(self, values: np.ndarray) -> np.ndarray:
        means = (self._group_shares @ values).take(self.groups[self._clubs], axis=0)
        return np.subtract(values, means, out=means)

    @cached_property
    def _group_shares(self) -> sparse.csc_array:
        """By comparison group and player: their share of its minutes."""
        groups, minutes = self.groups[self._clubs], self.sample.hierarchy.minutes
        shares = minutes / np.bincount(groups, minutes)[groups]
        return sparse.csc_array((shares, groups, np.arange(len(groups) + 1)), (self.groups.max() + 1, len(groups)))

    @cached_property
    def _clubs(self) -> np.ndarray:
        return self.state.players.club[self.sample.hierarchy.players]

    @cached_property
    def _dependence(self) -> Dependence:
        state, players, clubs = self.state, self.sample.hierarchy.players, self._clubs
        brought = state.players.of_former_league[players] / TEAM_SIZE
        leagues = np.column_stack([state.players.former_league[players], state.clubs.league[clubs]])
        terms = np.hstack([np.tile(np.arange(SIGN_COUNT), (len(players), 1)), level_term(state.levels, leagues)])
        weights = np.column_stack([self.measured.signs, brought, (1 - carried(state)) / TEAM_SIZE - brought])
        weights[:, FORMER_CLUB] += self.measured.standings[clubs]
        found = Dependence(clubs, carried(state) / TEAM_SIZE * state.levels.loadings, terms, weights)
        return found._replace(by_club=found.by_club - found.weighted_sums(self._group_shares)[self.groups])

    @cached_property
    def _club_errors(self) -> np.ndarray:
        return carried(self.state) * np.sqrt(self.state.levels.variances[self._clubs]) / TEAM_SIZE

    @cached_property
    def _own_errors(self) -> np.ndarray:
        nineties = self.state.players.nineties[self.sample.hierarchy.players]
        widening = 1 + FRINGE_WIDENING * FRINGE_NINETIES / (nineties + FRINGE_NINETIES)
        return self.own_spread * np.sqrt(widening * (1 - self.measured.on_off_kept))
