"""What a home needs next. It keeps no state: the answer follows from the files, the store and the receipts."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import dagster as dg

from dagster_project import jobs, partitions
from pm_pipeline.steps.engine import Run
from pm_pipeline.store.receipts import is_published


class Task(NamedTuple):
    job: str
    partitions: list[str]  # neighbours in Dagster's order

    @property
    def tags(self) -> dict[str, str]:
        return partitions.range_tags(self.partitions) if self.partitions else {}


def loads(instance: dg.DagsterInstance, run: Run) -> Iterator[Task]:
    """One task for each unbroken stretch of league-seasons that are out of date."""
    keys, stale = partitions.sync(instance, run.catalogue), set(partitions.to_load(instance, run))
    for is_stale, stretch in groupby(keys, stale.__contains__):
        if is_stale:
            yield Task(jobs.LOAD.name, list(stretch))


def refit(instance: dg.DagsterInstance, run: Run, is_strict: bool) -> Task | None:
    """Unless `is_strict`, a fit that was made with other settings from the Launchpad is left standing."""
    home, settings = run.home, run.settings if is_strict else None
    if all(is_published(home, path, run.inputs, settings) for path in (home.warehouse, home.report)):
        return None
    if keys := partitions.sync(instance, run.catalogue):
        return Task(jobs.REFIT.name, partitions.to_refit(instance, keys))
    return Task(jobs.PUBLISH.name, []) if home.warehouse.exists() else None  # every file was withdrawn
