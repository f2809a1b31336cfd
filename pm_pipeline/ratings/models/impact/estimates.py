"""Players' ratings on one day, from the filter's state: their parts, offence and defence, and errors."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property
from scipy import sparse

from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.design.hierarchy import comparison_groups
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.measures import measure_signs
from pm_pipeline.ratings.models.impact.signs import NUMBER, PARTS, SIGNS
from pm_pipeline.ratings.models.impact.state import State
from pm_pipeline.ratings.models.impact.terms import league_places
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.scoring import Rates

FRINGE_WIDENING, FRINGE_NINETIES = 0.5, 6  # extra variance, where the signs have had little to go on


@dataclass(frozen=True)
class Estimates:
    """Arrays are by player of the sample. Each rating is against the average player of its comparison group."""

    sample: Sample
    facts: Facts
    state: State
    scoring: Rates

    def table(self) -> pl.DataFrame:
        *parts, offence = self._centred(self._parts_and_offence).T
        return self.sample.roster.with_columns(
            **{f"from_{name}": each for name, each in zip(PARTS, parts, strict=True)},
            rating=sum(parts),
            offence=offence,
            defence=sum(parts) - offence,
            std_error=np.sqrt(self.state.levels.variance_of(self._rows) + self._club_errors**2 + self._own_errors**2),
            comparison_group=self.groups[self._clubs],
        )

    @property
    def ratings(self) -> np.ndarray:
        return self._centred(self._parts_and_offence)[:, :-1].sum(axis=1)

    def draws(self, count: int) -> np.ndarray:
        """Around the ratings, by player and draw."""
        rng, levels = np.random.default_rng(0), self.state.levels
        shared = rng.multivariate_normal(0 * levels.shared, levels.covariance, count, method="eigh").T
        of_clubs = rng.standard_normal((len(levels.offsets), count))[self._clubs] * self._club_errors[:, None]
        return self._rows @ shared + of_clubs + rng.standard_normal(of_clubs.shape) * self._own_errors[:, None]

    @property
    def averages(self) -> np.ndarray:
        """By comparison group: the average player, on the filter's own scale."""
        return self._group_means(self._parts_and_offence[:, :-1]).sum(axis=1)

    def _centred(self, values: np.ndarray) -> np.ndarray:
        return values - self._group_means(values)[self.groups[self._clubs]]

    def _group_means(self, values: np.ndarray) -> np.ndarray:
        """By comparison group and column of `values`, over the players' minutes."""
        groups, minutes = self.groups[self._clubs], self.sample.roster["minutes"].to_numpy()
        shares = minutes / np.bincount(groups, minutes)[groups]
        return (
            sparse.csr_array((shares, (groups, np.arange(len(groups)))), (self.groups.max() + 1, len(groups))) @ values
        )

    @cached_property
    def own_spread(self) -> float:
        return self.state.careers.own_spread(self.sample.hierarchy.players)

    @cached_property
    def groups(self) -> np.ndarray:
        """By club of the timeline: a number, from 1, for those that matches, moves or a country connect."""
        timeline, known = self.sample.timeline, self.sample.window.matches.stop
        clubs, played, spells = len(timeline.club_ids), timeline.matches.clubs[:known], self.facts.spells
        spells = spells.take(slice(spells.match.searchsorted(known)))
        countries = timeline.derived(league_places)["country"].rank("dense").fill_null(0).to_numpy().astype(int)
        country = countries[timeline.matches.competition[:known]]
        in_countries = np.stack([played[:, 0], clubs + country])[:, country > 0]
        links = np.hstack([played.T, [spells.club, self.state.careers.club[spells.player]], in_countries])
        return comparison_groups(links, clubs, self.sample.hierarchy.clubs)

    @cached_property
    def _parts_and_offence(self) -> np.ndarray:
        return self.state.parts_and_offence(
            self.sample.hierarchy.players, self._roles, self._signs, self.scoring.clubs[self._clubs]
        )

    @cached_property
    def _clubs(self) -> np.ndarray:
        return self.state.careers.club[self.sample.hierarchy.players]

    @cached_property
    def _roles(self) -> np.ndarray:
        return self.state.careers.roles(self.sample.hierarchy.players)

    @cached_property
    def _signs(self) -> np.ndarray:
        opinions = self.state.opinions.before(self.facts.published, self.sample.window.day)
        players, day = self.sample.hierarchy.players, self.sample.window.day
        return measure_signs(self.facts, self.state.careers, opinions, players, self._roles, day)

    @cached_property
    def _rows(self) -> np.ndarray:
        """By player and shared term: how their rating depends on it."""
        standing = self.state.levels.loadings[self._clubs]
        standing[np.arange(len(standing)), self.state.league_terms(self._clubs)] -= 1
        rows = self.state.league_rows(self.sample.hierarchy.players) + self.state.carried * standing / TEAM_SIZE
        rows[:, : len(SIGNS)] += self._signs
        rows[:, NUMBER["former_club"]] += self.state.standing(self._clubs)
        return self._centred(rows)

    @cached_property
    def _club_errors(self) -> np.ndarray:
        return self.state.carried * np.sqrt(self.state.levels.variances[self._clubs]) / TEAM_SIZE

    @cached_property
    def _own_errors(self) -> np.ndarray:
        players = self.sample.hierarchy.players
        widening = 1 + FRINGE_WIDENING * FRINGE_NINETIES / (self.state.careers.nineties[players] + FRINGE_NINETIES)
        return self.own_spread * np.sqrt(widening * (1 - self.state.careers.on_off(players)[1][:, 0]))
