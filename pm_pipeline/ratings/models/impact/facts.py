"""What the filter reads, arranged once for the whole timeline."""

from typing import NamedTuple

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.results import Results
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.opinions import Published
from pm_pipeline.ratings.models.impact.signal import Signal
from pm_pipeline.ratings.models.impact.spells import Spells
from pm_pipeline.ratings.models.impact.terms import Terms


class Facts(NamedTuple):
    timeline: Timeline
    results: Results
    spells: Spells
    published: Published
    signal: Signal
    terms: Terms

    @classmethod
    def of(cls, timeline: Timeline, targets: Targets) -> "Facts":
        results = Results.of(timeline, targets)
        return cls(
            timeline,
            results,
            Spells.of(timeline, targets, results),
            Published.of(timeline),
            Signal.of(timeline),
            Terms(len(timeline.competitions)),
        )
