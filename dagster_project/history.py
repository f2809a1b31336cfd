"""Dropping old runs from Dagster's history, which would otherwise grow with every refit."""

import shutil

import dagster as dg

from dagster_project.partitions import NAME
from dagster_project.records import latest_by_partition
from pm_pipeline.files import discard
from pm_pipeline.home import Home

RUNS_KEPT, SLACK = 60, 20
HELD_TAG = ".dagster/plusminus_held"  # on an old run that was looked at and kept; the dot hides it in the UI


def prune_history(instance: dg.DagsterInstance, home: Home) -> None:
    """A run stays, however old, while it holds the last materialisation of an asset or a partition."""
    unmarked = instance.get_runs_count() - instance.get_runs_count(dg.RunsFilter(tags={HELD_TAG: "true"}))
    if unmarked < RUNS_KEPT + SLACK:
        return
    holders = _holders(instance)
    for run in instance.get_runs()[RUNS_KEPT:]:
        if run.run_id in holders or not run.is_finished:
            instance.add_run_tags(run.run_id, {HELD_TAG: "true"})
            continue
        instance.delete_run(run.run_id)
        shutil.rmtree(home.dagster / "storage" / run.run_id, ignore_errors=True)
        for path in home.dagster.glob(f"history/runs/{run.run_id}.db*"):  # Dagster only empties it
            discard(path)


def _holders(instance: dg.DagsterInstance) -> set[str]:
    runs, partitions = set(), set(instance.get_dynamic_partitions(NAME))
    for asset, event in instance.get_latest_materialization_events(instance.all_asset_keys()).items():
        runs.add(event.run_id if event else "")
        runs.update(
            record.run_id for record in latest_by_partition(instance, asset) if record.partition_key in partitions
        )
    return runs
