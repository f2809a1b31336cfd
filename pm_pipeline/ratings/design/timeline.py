"""Matches in order of date, so that any window is a slice, and the pieces of design matrices over them."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from pm_pipeline.memo import Memo
from pm_pipeline.ratings.design import arrays
from pm_pipeline.ratings.design.arrays import Appearances, Matches, Shots, Stints, Targets
from pm_pipeline.ratings.design.outside import Outside
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.stints.corpus import Corpus

T = TypeVar("T")

EVERY = slice(None)
EPOCH = dt.date(1970, 1, 1)
HOME_AND_RED_CARDS = ("home_advantage", "red_card_1", "red_card_2", "red_card_3")


class Window(NamedTuple):
    matches: slice
    stints: slice
    day: int  # on which the rating is made

    @property
    def is_empty(self) -> bool:
        return not self.match_count

    @property
    def match_count(self) -> int:
        return self.matches.stop - self.matches.start

    def through(self, later: "Window") -> "Window":
        """From this one's start to the end of the `later`."""
        matches, stints = slice(self.matches.start, later.matches.stop), slice(self.stints.start, later.stints.stop)
        return Window(matches, stints, later.day)


@dataclass(frozen=True)
class Timeline:
    """Players, clubs and competitions are numbered by their place in the three lists of ids."""

    corpus: Corpus
    outside: Outside
    player_ids: pl.Series
    club_ids: pl.Series
    competitions: pl.Series
    birth_day: np.ndarray
    matches: Matches
    stints: Stints
    appearances: Appearances
    starts: np.ndarray
    _memo: Memo = field(default_factory=Memo, init=False)

    @classmethod
    def of(cls, corpus: Corpus, outside: Outside | None = None) -> "Timeline":
        player_ids = corpus.appearances["player_id"].unique().sort()
        club_ids = corpus.sides()["team_id"].unique().sort()
        competitions = corpus.matches["league"].unique().sort()
        stints = arrays.stint_arrays(corpus)
        born = player_ids.to_frame().join(corpus.people, on="player_id", how="left", maintain_order="left")
        birth_day = born["birth_date"].cast(pl.Int32).cast(pl.Float64).to_numpy()
        matches = arrays.match_arrays(corpus, club_ids, competitions)
        appearances = arrays.appearance_arrays(corpus, player_ids)
        return cls(
            corpus,
            outside or Outside(),
            player_ids,
            club_ids,
            competitions,
            birth_day,
            matches,
            stints,
            appearances,
            corpus.starts["stints"],
        )

    def targets(self, shot_xg: pl.DataFrame, stint_targets: pl.DataFrame) -> Targets:
        shots = self._memo.get(Shots, lambda: Shots.of(self.corpus, self.appearances, self.player_ids))
        return arrays.target_arrays(self.corpus, shots, shot_xg, stint_targets)

    def between(self, first: dt.date, until: dt.date) -> Window:
        start, stop = np.searchsorted(self.matches.day, [(first - EPOCH).days, (until - EPOCH).days]).tolist()
        return Window(slice(start, stop), slice(self.starts[start], self.starts[stop]), (until - EPOCH).days)

    def appearances_in(self, window: Window) -> slice:
        return slice(*np.searchsorted(self.appearances.match, [window.matches.start, window.matches.stop]))

    def starters_in(self, window: Window) -> Appearances:
        on = Appearances(*(each[self.appearances_in(window)] for each in self.appearances))
        return Appearances(*(each[on.first == self.starts[on.match]] for each in on))

    def before(self, date: dt.date, days: int) -> Window:
        return self.between(date - dt.timedelta(days=days), date)

    def decay(self, window: Window, half_life_days: float) -> np.ndarray:
        """Weights by match."""
        return np.exp2((self.matches.day[window.matches] - window.day) / half_life_days)

    def players_design(self, away_sign: int) -> Design:
        on = self.appearances
        signs = np.where(on.side == 0, 1, away_sign)
        return Design.of_spells(self.starts, on.first, on.last, on.player, signs, len(self.player_ids))

    def home_and_red_cards(self, stints: slice = EVERY) -> list[np.ndarray]:
        """Each dismissal's term counts for the side that is short, so that red cards cancel."""
        men = self.stints.manpower[stints]
        return [
            self.matches.has_home[self.stints.match[stints]],
            *(-np.sign(men) * (np.abs(men) >= k) for k in (1, 2, 3)),
        ]

    def derived(self, build: Callable[["Timeline"], T]) -> T:
        """What a model works out from all the matches, such as its design matrix: built once, for every window."""
        return self._memo.get(build, lambda: build(self))
