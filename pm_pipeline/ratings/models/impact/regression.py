"""One of impact's two regressions: its parameters, and what they say about players and line-ups.

Every parameter is measured in its own prior spread, so the penalty is 1 and the fit is a posterior mean.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pm_pipeline.indices import places_in
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.prior import Prior
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.ridge.solver import EXACT, Ridge

CUP_ONLY_WIDENING = 2.0  # clubs known only from a cup range from amateurs to champions
FRINGE_WIDENING, FRINGE_MATCHES = 0.5, 6  # extra variance, where the prior has had little to go on
REGULARS_CARRY = 0.8  # of a club's level: a great club's reserves are less great, and a poor club's less poor
UNIT_PENALTY = np.ones((1, 1))


class Spreads(NamedTuple):
    """Prior standard deviations in goals per 90: `own` for one player, the rest for a whole team."""

    own: float
    club: float
    league: float
    promoted: float
    competition: tuple[float, ...]  # one for each kind of term that a competition has of its own


@dataclass(frozen=True)
class Regression:
    """Parameters run: players, clubs, leagues, promotion, each competition's terms, and the fixed terms."""

    timeline: Timeline
    hierarchy: Hierarchy
    spreads: Spreads
    prior: Prior
    whole_design: Design  # of the window, with every column of the timeline
    outcomes: np.ndarray
    nineties: np.ndarray
    match_weights: np.ndarray
    fixed_penalties: np.ndarray

    def fit(self, penalties: np.ndarray = UNIT_PENALTY, tolerance: float = EXACT) -> np.ndarray:
        return self.ridge.fit(self.rates[:, None], penalties, tolerance)

    @cached_property
    def ridge(self) -> Ridge:
        timeline, kinds = self.timeline, len(self.spreads.competition)
        own_terms = (self.competitions + len(timeline.competitions) * np.arange(kinds)[:, None]).ravel()
        fixed = kinds * len(timeline.competitions) + np.arange(len(self.fixed_penalties))
        design = self.whole_design.keeping(
            np.r_[self.hierarchy.players, len(timeline.player_ids) + np.r_[own_terms, fixed]]
        )
        others = np.r_[np.repeat(self.spreads.competition, len(self.competitions)), np.ones(len(fixed))]
        basis = sparse.block_diag([self._player_basis, sparse.diags_array(others)], format="csr")
        return Ridge(
            design, self.nineties, self.match_weights, self.fixed_penalties, self.hierarchy.matches.competition, basis
        )

    @cached_property
    def rates(self) -> np.ndarray:
        """The target per 90, less what the prior expects."""
        expected = np.zeros((self.ridge.design.steps.shape[1], 1))
        expected[self.blocks["own"]] = self.ratings(np.zeros((self.ridge.size, 1)))
        return self.outcomes / self.nineties - self.ridge.design.times(expected)[:, 0]

    @cached_property
    def competitions(self) -> np.ndarray:
        return np.unique(self.hierarchy.matches.competition)

    @cached_property
    def blocks(self) -> dict[str, slice]:
        hierarchy, own_terms = self.hierarchy, len(self.competitions) * len(self.spreads.competition)
        sizes = {
            "own": len(hierarchy.players),
            "club": len(hierarchy.clubs),
            "league": len(hierarchy.levels),
            "promoted": 1,
        }
        sizes |= {"competition": own_terms, "fixed": len(self.fixed_penalties)}
        ends = np.cumsum(list(sizes.values()))
        return {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)}

    @cached_property
    def own_spreads(self) -> np.ndarray:
        time = self.hierarchy.club_time.sum(axis=1)
        widening = np.sqrt(1 + FRINGE_WIDENING * FRINGE_MATCHES / (time + FRINGE_MATCHES))
        return self.spreads.own * widening * (self.timeline.team_size > 1)

    # Each of the following has a column for each column of `parameters`.

    def ratings(self, parameters: np.ndarray) -> np.ndarray:
        promotion = (
            self.hierarchy.own_shares
            @ self.hierarchy.promoted_share
            * self.prior.of_promoted_club
            / self.timeline.team_size
        )
        return (self.prior.means + promotion)[:, None] + self._player_basis @ parameters[: self.blocks["promoted"].stop]

    def own_parts(self, parameters: np.ndarray) -> np.ndarray:
        return self.own_spreads[:, None] * parameters[self.blocks["own"]]

    def league_levels(self, parameters: np.ndarray) -> np.ndarray:
        return self.spreads.league * parameters[self.blocks["league"]]

    def club_levels(self, parameters: np.ndarray) -> np.ndarray:
        """Whole teams, with their leagues."""
        learned = self._club_basis @ parameters[self.blocks["club"].start : self.blocks["promoted"].stop]
        return learned + self.prior.of_promoted_club * self.hierarchy.promoted_share[:, None]

    def competition_effects(self, parameters: np.ndarray, competitions: np.ndarray) -> np.ndarray:
        """The first kind of term: its extra home advantage, or its extra goals."""
        places = places_in(self.competitions, competitions)
        effects = parameters[self.blocks["competition"].start + places] * (places >= 0)[:, None]
        return self.spreads.competition[0] * effects

    def elevens(self, coming: Window, parameters: np.ndarray) -> np.ndarray:
        """Each starting eleven's sum, by match, side and column. It knows the line-ups and nothing later."""
        timeline, hierarchy = self.timeline, self.hierarchy
        on = timeline.starters_in(coming)
        players, clubs = places_in(hierarchy.players, on.player), self.club_levels(parameters)
        shares = hierarchy.club_shares(players, places_in(hierarchy.clubs, timeline.matches.clubs[on.match, on.side]))
        levels = places_in(hierarchy.levels, timeline.matches.competition[on.match])
        promotion = self.prior.of_promoted_club + self.spreads.promoted * parameters[self.blocks["promoted"]]
        new_club = self.league_levels(parameters)[levels] * (levels >= 0)[:, None]
        new_club += timeline.matches.is_promoted[on.match, on.side, None] * promotion
        shared = shares @ clubs + (1 - shares.sum(axis=1))[:, None] * new_club
        personal = self.ratings(parameters) - hierarchy.own_shares @ clubs / timeline.team_size
        ratings = (
            np.where(players[:, None] >= 0, personal[players], self.prior.of_newcomer) + shared / timeline.team_size
        )
        sums = np.zeros((coming.match_count, 2, parameters.shape[1]))
        np.add.at(sums, (on.match - coming.matches.start, on.side), ratings)
        return sums

    @cached_property
    def _club_basis(self) -> sparse.csr_array:
        hierarchy, spreads = self.hierarchy, self.spreads
        own = sparse.diags_array(spreads.club * np.where(hierarchy.has_league, 1, CUP_ONLY_WIDENING), format="csr")
        promoted = sparse.csr_array(spreads.promoted * hierarchy.promoted_share[:, None])
        return sparse.hstack([own, spreads.league * hierarchy.club_levels, promoted], format="csr")

    @cached_property
    def _player_basis(self) -> sparse.csr_array:
        shared, clubs = (
            self.hierarchy.own_shares @ self._club_basis / self.timeline.team_size,
            len(self.hierarchy.clubs),
        )
        carried = sparse.diags_array(1 + REGULARS_CARRY * self.prior.standing, format="csr") @ shared[:, :clubs]
        return sparse.hstack(
            [sparse.diags_array(self.own_spreads, format="csr"), carried, shared[:, clubs:]], format="csr"
        )
