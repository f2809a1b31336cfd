"""Matches in order of date, so that any window is a slice, and the design matrices over them."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.ratings.design import arrays
from pm_pipeline.ratings.design.arrays import Appearances, Matches, Stints, Targets
from pm_pipeline.ratings.models.paper.adaptation import adapted_leagues
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.stints.corpus import Corpus

EPOCH = dt.date(1970, 1, 1)


class Window(NamedTuple):
    matches: slice
    stints: slice
    day: int  # on which the rating is made

    @property
    def is_empty(self) -> bool:
        return self.matches.start == self.matches.stop


@dataclass(frozen=True)
class Timeline:
    """Players, clubs and competitions are numbered by their place in the three lists of ids."""

    corpus: Corpus
    player_ids: pl.Series
    club_ids: pl.Series
    competitions: pl.Series
    birth_day: np.ndarray
    matches: Matches
    stints: Stints
    appearances: Appearances
    starts: np.ndarray
    team_size: int = 11

    @classmethod
    def of(cls, corpus: Corpus) -> "Timeline":
        player_ids = corpus.appearances["player_id"].unique().sort()
        club_ids = corpus.sides()["team_id"].unique().sort()
        competitions = corpus.matches["league"].unique().sort()
        stints = arrays.stint_arrays(corpus)
        starts = np.searchsorted(stints.match, np.arange(corpus.matches.height + 1))
        born = player_ids.to_frame().join(corpus.people, on="player_id", how="left", maintain_order="left")
        birth_day = born["birth_date"].cast(pl.Int32).cast(pl.Float64).to_numpy()
        matches = arrays.match_arrays(corpus, club_ids, competitions)
        appearances = arrays.appearance_arrays(corpus, player_ids, starts)
        return cls(corpus, player_ids, club_ids, competitions, birth_day, matches, stints, appearances, starts)

    def targets(self, shot_xg: pl.DataFrame, stint_targets: pl.DataFrame) -> Targets:
        return arrays.target_arrays(self.corpus, shot_xg, stint_targets)

    def between(self, first: dt.date, until: dt.date) -> Window:
        start, stop = np.searchsorted(self.matches.day, [(first - EPOCH).days, (until - EPOCH).days]).tolist()
        return Window(slice(start, stop), slice(self.starts[start], self.starts[stop]), (until - EPOCH).days)

    def appearances_in(self, window: Window) -> slice:
        return slice(*np.searchsorted(self.appearances.match, [window.matches.start, window.matches.stop]))

    def before(self, date: dt.date, days: int) -> Window:
        return self.between(date - dt.timedelta(days=days), date)

    def decay(self, window: Window, half_life_days: np.ndarray) -> np.ndarray:
        """Weights by match and half-life."""
        return 0.5 ** ((window.day - self.matches.day[window.matches])[:, None] / half_life_days)

    def players_design(self, away_sign: int) -> Design:
        on = self.appearances
        signs = np.where(on.side == 0, 1, away_sign)
        return Design.of_spells(self.starts, on.first, on.last, on.player, signs, len(self.player_ids))

    def competition_design(self, values: np.ndarray) -> Design:
        """Each stint's value, in the column of its competition."""
        stints, columns = np.arange(len(values)), self.matches.competition[self.stints.match]
        return Design.of_spells(self.starts, stints, stints, columns, values, len(self.competitions))

    def home_and_red_cards(self) -> list[np.ndarray]:
        """Each dismissal's term counts for the side that is short, so that red cards cancel."""
        men = self.stints.manpower
        return [self.matches.has_home[self.stints.match], *(-np.sign(men) * (np.abs(men) >= k) for k in (1, 2, 3))]

    @cached_property
    def paper_design(self) -> Design:
        """Players, then each league's adapted players, then home advantage and the three dismissals."""
        on, matches = self.appearances, self.matches
        rows, leagues = adapted_leagues(
            on.player, on.match, matches.day, matches.competition, matches.season, matches.is_league
        )
        adapted = Design.of_spells(
            self.starts, on.first[rows], on.last[rows], leagues, 1 - 2 * on.side[rows], len(self.competitions)
        )
        return self.players_design(-1).beside(adapted, Design.of_columns(self.starts, *self.home_and_red_cards()))

    @cached_property
    def margin_design(self) -> Design:
        """For the goal difference: players, each competition's home advantage and dismissals, and the paper's terms.

        Without the competitions' own dismissals, chance differences in them would pass for league strength.
        """
        fixed = self.home_and_red_cards()
        by_competition = (self.competition_design(values) for values in (fixed[0], -self.stints.manpower))
        return self.players_design(-1).beside(*by_competition, Design.of_columns(self.starts, *fixed))

    @cached_property
    def scoring_design(self) -> Design:
        """For both sides' goals together: players, competitions, a constant, the time and a side being short."""
        stints = self.stints
        fixed = Design.of_columns(
            self.starts, np.ones(len(stints.clock)), stints.clock / 90 - 0.5, stints.manpower != 0
        )
        return self.players_design(1).beside(self.competition_design(np.ones(len(stints.clock))), fixed)

    @cached_property
    def of_clubs(self) -> "Timeline":
        """The same matches, with each club as the one player of its side."""
        match, side = np.divmod(np.arange(self.matches.clubs.size), 2)
        nineties = np.bincount(self.stints.match, self.stints.nineties)[match]
        first, last, nothing = self.starts[match], self.starts[match + 1] - 1, np.zeros(len(match), dtype=int)
        clubs = Appearances(match, side, self.matches.clubs.ravel(), first, last, nineties, nothing, nothing)
        return replace(self, player_ids=self.club_ids, appearances=clubs, team_size=1)
