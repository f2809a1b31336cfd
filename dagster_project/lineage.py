"""The graph as Dagster is told it."""

from functools import cache

from pm_pipeline.graph.step import Step
from pm_pipeline.steps.report import report
from pm_pipeline.steps.sources import SCANNED, source_files

STEPS = report.lineage


@cache
def parents(step: Step) -> tuple[Step, ...]:
    """What it reads, and the sources behind that.

    Dagster marks an asset as unsynced only when a parent has changed, so news from a scan would stop one step down.
    An asset of one league-season hears only of that league-season.
    """
    if step in SCANNED:
        return () if step.is_partitioned else (source_files,)
    sources = [
        each
        for each in (source_files, *SCANNED)
        if each in step.lineage[:-1] and each.is_partitioned == step.is_partitioned
    ]
    return tuple(dict.fromkeys([*step.needs, *sources]))
