"""Market values and FIFA's ratings as they stood before each day, against the others in the same role."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.arrays import PLACES
from pm_pipeline.ratings.design.timeline import Timeline

KINDS = ("value", "fifa")
USUAL = np.array([np.log(3e6), 73.0])  # until starters have been seen
ROLE_MEMORY = 1500  # starts
CLUB_PACE = 0.2  # how far one eleven moves its club's mean
STALE_HALF_LIFE_DAYS = 730


class Published(NamedTuple):
    """In order of day."""

    day: np.ndarray
    player: np.ndarray
    kind: np.ndarray
    score: np.ndarray

    @classmethod
    def of(cls, timeline: Timeline) -> "Published":
        outside, numbers = timeline.outside, timeline.player_ids.to_frame("player_id").with_row_index("player")
        kinds = (
            outside.valuations.with_columns(score=pl.col("value_eur").log()),
            outside.fifa_ratings.rename({"overall": "score"}),
        )
        rows = pl.concat(
            each.join(numbers, on="player_id").select(pl.col("date").cast(pl.Int64), "player", pl.lit(kind), "score")
            for kind, each in enumerate(kinds)
        )
        return cls(*(column.to_numpy() for column in rows.sort(pl.all())))


class Opinions:
    """Its arrays end in the kind of opinion."""

    def __init__(self, players: int, clubs: int) -> None:
        self.scores, self.days = np.full((players, len(KINDS)), np.nan), np.zeros((players, len(KINDS)))
        self.role_means, self.role_starts = np.tile(USUAL, (len(PLACES), 1)), np.ones((len(PLACES), len(KINDS)))
        self.club_means, self.is_covered = np.zeros((clubs, len(KINDS))), np.zeros((clubs, len(KINDS)), dtype=bool)
        self.rows_read = 0

    def read_before(self, published: Published, day: int) -> None:
        new = slice(self.rows_read, int(published.day.searchsorted(day)))
        places = published.player[new], published.kind[new]
        self.scores[places], self.days[places], self.rows_read = published.score[new], published.day[new], new.stop

    def before(self, published: Published, day: int) -> "Opinions":
        """A copy that has also read what came out since the last match."""
        later = deepcopy(self)
        later.read_before(published, day)
        return later

    def of(self, players: np.ndarray, roles: np.ndarray, clubs: np.ndarray, day: int) -> np.ndarray:
        """A player with none is taken to be like their team-mates, and so more and more is one with an old one."""
        usual, fresh = self.club_means[clubs], 0.5 ** ((day - self.days[players]) / STALE_HALF_LIFE_DAYS)
        own = self.scores[players] - self.role_means[roles]
        return self.is_covered[clubs] * np.where(np.isnan(own), usual, usual + fresh * (own - usual))

    def cover(self, players: np.ndarray, roles: np.ndarray, firsts: np.ndarray, clubs: np.ndarray) -> None:
        """Begin on each club at its first eleven of whom most have an opinion.

        `firsts` is where each of the `clubs` begins among the starters.
        """
        own = self.scores[players] - self.role_means[roles]
        counts = np.add.reduceat(~np.isnan(own), firsts, dtype=int)
        is_new = (counts > 5) & ~self.is_covered[clubs]
        means = is_new * np.add.reduceat(np.where(np.isnan(own), 0, own), firsts) / counts.clip(1)
        self.club_means[clubs] += means
        self.is_covered[clubs] |= is_new

    def note_starters(self, players: np.ndarray, roles: np.ndarray, clubs: np.ndarray, means: np.ndarray) -> None:
        """`means` is of each of the `clubs`' elevens."""
        self.club_means[clubs] += CLUB_PACE * (means - self.club_means[clubs])
        own, in_role = self.scores[players] - self.role_means[roles], roles == np.arange(len(PLACES))[:, None]
        self.role_starts = self.role_starts + in_role @ (1.0 * ~np.isnan(own))
        self.role_means += in_role @ np.where(np.isnan(own), 0, own) / self.role_starts
        self.role_starts = self.role_starts.clip(max=ROLE_MEMORY)
