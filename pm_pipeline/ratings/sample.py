"""The matches that a model is fitted to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from propcache import cached_property

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.outputs.roster import roster

T = TypeVar("T")


@dataclass(frozen=True)
class Sample:
    """The timeline holds later matches too, but a model may learn only from those before the window ends."""

    timeline: Timeline
    targets: Targets
    window: Window
    is_rough: bool = False  # the fit only forecasts, which needs fewer digits than a published rating

    def derived(self, build: Callable[[Timeline, Targets], T]) -> T:
        """What a model works out from all the matches and their targets: built once, for every window."""
        return self.targets.derived(build, self.timeline)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """The window's players and clubs, numbered from 0."""
        return Hierarchy.of(self.timeline, self.window)

    @cached_property
    def roster(self) -> pl.DataFrame:
        """One row per player of the window, in the hierarchy's order, with their minutes and their latest club."""
        return roster(self.timeline, self.hierarchy)

    @cached_property
    def has_shots(self) -> np.ndarray:
        """By match of the window."""
        return ~np.isnan(self.targets.xg[self.timeline.starts[self.window.matches], 0])
