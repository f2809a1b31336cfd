"""One pass of the filter through the matches, shared by every date on which it is asked for ratings or forecasts."""

from copy import deepcopy
from dataclasses import dataclass
from threading import Lock

import numpy as np

from pm_pipeline.parallel import thread_count
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.state import Forecast, Onlooker, State


@dataclass(frozen=True)
class Variant:
    """As a function for `Sample.derived`, it makes its own replay."""

    knows_players: bool

    def __call__(self, timeline: Timeline, targets: Targets) -> "Replay":
        return Replay(Facts.of(timeline, targets), self)


class Replay:
    """It goes no further than it has been asked to. Where it stopped on the way changes no result."""

    def __init__(self, facts: Facts, variant: Variant) -> None:
        self.facts, self._variant, self._lock = facts, variant, Lock()
        self._forecasts = np.full((2, len(facts.timeline.matches.day)), np.nan)
        self._furthest = self._at_first()
        self._onlooker: Onlooker | None = None
        self._copies: list[State] = []  # threads ask for their dates a little out of order

    def forecasts(self, window: Window) -> Forecast:
        """Each from the days before its match."""
        with self._lock:
            self._play(self._furthest, window.matches.stop)
        return Forecast(*self._forecasts[:, window.matches])

    def watch(self, onlooker: Onlooker) -> None:
        """It is shown each day that is played from now on, perhaps more than once."""
        self._onlooker = onlooker

    def state_after(self, window: Window) -> State:
        """The caller must leave it as it is."""
        with self._lock:
            stop = window.matches.stop
            if self._furthest.matches_played <= stop:
                state = deepcopy(self._play(self._furthest, stop))
            else:
                earlier = (each for each in self._copies if each.matches_played <= stop)
                nearest = max(earlier, key=lambda each: each.matches_played, default=None)
                state = self._play(deepcopy(nearest) if nearest else self._at_first(), stop)
            self._copies = [*self._copies[-thread_count() :], state]
        return state

    def _at_first(self) -> State:
        return State(self.facts, self._variant.knows_players)

    def _play(self, state: State, stop: int) -> State:
        days = self.facts.results.days
        firsts = days[(days >= state.matches_played) & (days <= stop)].tolist()
        for today in map(slice, firsts, firsts[1:]):
            self._forecasts[:, today] = state.play(self.facts, today, self._onlooker)
        return state
