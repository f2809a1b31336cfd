"""What a home needs next. It keeps no state: the answer follows from the files, the store and Dagster's records."""

from collections.abc import Collection, Sequence
from itertools import dropwhile, takewhile
from typing import Any, NamedTuple

import dagster as dg

from dagster_project import jobs, partitions
from dagster_project.lineage import STEPS
from dagster_project.records import Records
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.graph.step import Source, Step
from pm_pipeline.steps.report import report
from pm_pipeline.steps.stints import stints
from pm_pipeline.steps.targets import stint_targets


class Task(NamedTuple):
    job: str
    partitions: list[str]  # in order

    @property
    def tags(self) -> dict[str, str]:
        return partitions.range_tags(self.partitions) if self.partitions else {}


def run_config(run: HomeRun) -> dict[str, Any]:
    return {"resources": {"pipeline": {"config": run.overrides}}}


def to_load(records: Records) -> list[str]:
    """The league-seasons whose stints are out of date, or are not those that the UI shows."""
    partitions.sync(records.instance, records.run.catalogue)
    return [key for key in records.run.partitions if not records.is_current(stints, key)]


def refit(records: Records, shown: Sequence[Step] = STEPS) -> Task | None:
    """If anything is out of date, or the UI does not show the current result of one of `shown`.

    It loads on its way any league-season that no `load` run has.
    """
    run, behind = records.run, set(to_load(records))
    if not run.partitions:
        if run.home.warehouse.exists() and not run.find(report):  # every file was withdrawn
            return Task(jobs.PUBLISH.name, [])
        return None
    if all(records.is_current(step, each) for step in shown for each in run.partitions_of(step)):
        return None
    loaded, made = (
        records.instance.get_latest_storage_id_by_partition(
            dg.AssetKey(step.name), dg.DagsterEventType.ASSET_MATERIALIZATION
        )
        for step in (stints, stint_targets)
    )
    newer = behind | {key for key in run.partitions if loaded.get(key, 0) >= made.get(key, 0)}
    return Task(jobs.REFIT.name, _first_stretch(run.partitions, newer or run.partitions[-1:]))


def _first_stretch(keys: Sequence[str], wanted: Collection[str]) -> list[str]:
    """To ask for the partitions between two stretches would cost two events each, for every asset."""
    return list(takewhile(wanted.__contains__, dropwhile(lambda key: key not in wanted, keys)))


def clear_if_empty(records: Records) -> None:
    """With no matches left, no asset but the sources may look made."""
    if not records.run.partitions:
        results = [step for step in STEPS if step.is_partitioned or not isinstance(step, Source)]
        if shown := records.latest([*results, *(each for step in STEPS for each in step.uses_latest)]):
            records.instance.wipe_assets([dg.AssetKey(name) for name in shown])
