"""The matches that a model is fitted to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.outputs.roster import roster


@dataclass(frozen=True)
class Sample:
    """The timeline holds later matches too, but a model may learn only from those before the window ends."""

    timeline: Timeline
    targets: Targets
    window: Window
    is_rough: bool = False  # the fit only forecasts, which needs fewer digits than a published rating

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """The window's players and clubs, numbered from 0."""
        return Hierarchy.of(self.timeline, self.window)

    @cached_property
    def roster(self) -> pl.DataFrame:
        """One row per player of the window, in the hierarchy's order, with his minutes and his latest club."""
        return roster(self.timeline, self.hierarchy)

    @cached_property
    def has_shots(self) -> np.ndarray:
        """By match of the window."""
        return ~np.isnan(self.targets.xg[self.timeline.starts[self.window.matches], 0])
