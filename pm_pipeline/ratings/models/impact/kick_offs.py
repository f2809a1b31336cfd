"""Each starter's impact as it stood at kick-off, which knows nothing of that day's matches or of any later."""

import datetime as dt
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.replay import Variant
from pm_pipeline.ratings.models.impact.state import Day, State
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.scoring import Scoring

AVERAGE_DAYS = 365  # a rating is against the average starter of so many days before it


@dataclass(frozen=True)
class Watching:
    """As a function for `Sample.derived`, to be called before impact is first fitted to those targets."""

    since: dt.date

    def __call__(self, timeline: Timeline, targets: Targets) -> "KickOffs":
        return KickOffs(Sample(timeline, targets, timeline.before(self.since, 0)))


class KickOffs:
    """Of the matches from the sample's day on."""

    def __init__(self, sample: Sample) -> None:
        self.timeline, self.replay = sample.timeline, sample.derived(Variant(knows_players=True))
        self.seen: dict[int, np.ndarray] = {}  # by day: each starter's match, side, player, rating and offence
        # Not a method: the cycle would keep each vintage's replay in memory through the next.
        self.replay.watch(partial(_note, self.seen, sample.derived(Scoring.of), sample.window.day - AVERAGE_DAYS))

    def table(self, window: Window) -> pl.DataFrame:
        """`STARTER_RATINGS`."""
        self.replay.forecasts(window)
        played = np.unique(self.timeline.matches.day[window.matches])
        days = np.array(
            sorted(day for day in list(self.seen) if played.min(initial=window.day) - AVERAGE_DAYS < day < window.day)
        )
        sums = np.array([[0, 0, 0], *([len(self.seen[day]), *self.seen[day][:, 3:].sum(axis=0)] for day in days)])
        found = [np.empty((0, 5))]
        for day in played:
            first, last = days.searchsorted([day - AVERAGE_DAYS + 1, day])
            count, *totals = sums[first + 1 : last + 1].sum(axis=0)
            rows = self.seen[day].copy()
            if count:
                rows[:, 3:] -= np.divide(totals, count)
            else:  # the very first matches have only their own starters to go by
                for match in np.unique(rows[:, 0]):
                    rows[rows[:, 0] == match, 3:] -= rows[rows[:, 0] == match, 3:].mean(axis=0)
            found.append(rows)
        *ids, rating, offence = np.concatenate(found).T
        match, side, player = (each.astype(int) for each in ids)
        return pl.DataFrame(
            {
                "match_id": self.timeline.corpus.matches["match_id"].gather(match),
                "side": pl.Series(SIDES).gather(side),
                "player_id": self.timeline.player_ids.gather(player),
                "rating": rating,
                "offence": offence,
                "defence": rating - offence,
            }
        )


def _note(
    seen: dict[int, np.ndarray],
    scoring: Scoring,
    first_day: int,
    state: State,
    today: Day,
    roles: np.ndarray,
    signs: np.ndarray,
) -> None:
    if today.day > first_day:
        starters = today.starters
        parts = state.parts_and_offence(starters.player, roles, signs, scoring.before[starters.match, starters.side])
        found = [starters.match, starters.side, starters.player, parts[:, :-1].sum(axis=1), parts[:, -1]]
        seen[today.day] = np.column_stack(found)
