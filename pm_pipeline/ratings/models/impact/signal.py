"""A modeller's own dated measure of players, whose weight the filter learns like any sign's."""

from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.timeline import Timeline

DAYS = 1 << 20  # more than any two dates are apart


class Signal(NamedTuple):
    keys: np.ndarray  # by player and then day, after one that is nobody's
    values: np.ndarray

    @classmethod
    def of(cls, timeline: Timeline) -> "Signal":
        numbers = timeline.player_ids.to_frame("player_id").with_row_index("player")
        key = pl.col("player").cast(pl.Int64) * DAYS + pl.col("date").cast(pl.Int64) + DAYS // 2
        rows = timeline.outside.signal.join(numbers, on="player_id").select(key, "value").sort(pl.all())
        return cls(np.append(-1, rows["player"]), np.append(0.0, rows["value"]))

    def before(self, players: np.ndarray, day: np.ndarray | int) -> np.ndarray:
        """Each one's latest value, or 0."""
        at = self.keys.searchsorted(players * DAYS + day + DAYS // 2) - 1
        return self.values[at] * (self.keys[at] // DAYS == players)
