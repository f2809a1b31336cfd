"""One pass of the filter through the matches, shared by every date on which it is asked for ratings or forecasts."""

from copy import deepcopy
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numpy as np

from pm_pipeline.errors import ConvergenceError
from pm_pipeline.parallel import thread_count
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.match_day import play
from pm_pipeline.ratings.models.impact.scratch import Beliefs, Scratch
from pm_pipeline.ratings.models.impact.state import State

LONG_AGO = -(2**40)


@dataclass(frozen=True)
class Variant:
    """As a function for `Sample.derived`, it makes its own replay."""

    knows_players: bool

    def __call__(self, timeline: Timeline, targets: Targets) -> "Replay":
        return Replay(timeline, targets.derived(Facts.of, timeline), self.knows_players)


class Morning(NamedTuple):
    """The state that knows all that is dated before `day`."""

    day: int
    state: State


class Replay:
    """It goes no further than it has been asked to. Where it stopped on the way changes no result."""

    def __init__(self, timeline: Timeline, facts: Facts, knows_players: bool) -> None:
        self.facts, self._timeline, self._knows_players, self._lock = facts, timeline, knows_players, Lock()
        self._beliefs, self._furthest = Beliefs.unknown(facts), self._at_first()
        self._scratch = Scratch.of(self._furthest.state, facts)
        self._match_days, self._opinion_days = timeline.matches.day[facts.days[:-1]], np.array(facts.published.day)
        self._copies: list[Morning] = []  # threads ask for their dates a little out of order

    def beliefs(self, window: Window) -> Beliefs:
        """At every kick-off up to the window's end."""
        with self._lock:
            if self._furthest.day < window.day:
                self._furthest = self._play(self._furthest, window.day, self._beliefs)
        return self._beliefs

    def state_after(self, window: Window) -> State:
        """The caller must leave it as it is."""
        with self._lock:
            if self._furthest.day <= window.day:
                self._furthest = self._play(self._furthest, window.day, self._beliefs)
                morning = deepcopy(self._furthest)
            else:
                earlier = (each for each in self._copies if each.day <= window.day)
                nearest = deepcopy(max(earlier, key=lambda each: each.day, default=None)) or self._at_first()
                morning = self._play(nearest, window.day, Beliefs.unknown(self.facts))
            self._copies = [*self._copies[-thread_count() :], morning]
        return morning.state

    def _at_first(self) -> Morning:
        return Morning(LONG_AGO, State.at_first(self._timeline, self._knows_players))

    def _play(self, start: Morning, until: int, beliefs: Beliefs) -> Morning:
        first, last = self._match_days.searchsorted([start.day, until])
        unread = int(self._opinion_days.searchsorted(start.day))
        play(start.state, self.facts, self.facts.days[first : last + 1], unread, until, beliefs, self._scratch)
        if not np.isfinite(start.state.levels.shared).all():
            raise ConvergenceError("The filter behind impact broke down: please report it.")
        return Morning(until, start.state)
