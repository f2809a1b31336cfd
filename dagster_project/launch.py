"""Running jobs in this process, for the command line. They show in the UI like any other run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import dagster as dg
import polars as pl

from dagster_project import jobs, plan
from dagster_project.definitions import definitions
from dagster_project.history import prune_history
from dagster_project.instance import CLI_TAG, fail_abandoned_runs, open_instance
from dagster_project.records import Records
from dagster_project.settled import Settled
from dagster_project.storage import connections_kept
from dagster_project.timeout import LIMIT_TAG, NO_LIMIT
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.scan import needs_scan
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.graph.step import Step
from pm_pipeline.home import Home
from pm_pipeline.progress import progress
from pm_pipeline.steps.matches import linked, linked_matches


def bring_up_to_date(home: Home, overrides: Mapping[str, Any], with_study: bool = False) -> bool:
    """True if any job had to be run on the results. `overrides` take the place of those settings."""
    settled = Settled.before_a_run(home, overrides)
    with _scanned(home) as instance:
        run = HomeRun(home, overrides)
        tasks = list(filter(None, [plan.refit(Records(instance, run))]))
        if with_study and run.partitions:
            tasks.append(plan.Task(jobs.STUDY.name, []))
        for task in tasks:
            _execute(instance, task, plan.run_config(run))
        plan.clear_if_empty(Records(instance, run))
        settled.mark()
        return bool(tasks)


def match_dates(home: Home) -> pl.Series:
    """Of the sound matches that the sources hold now, in order, without fitting anything."""
    with _scanned(home) as instance:
        run = HomeRun(home)
        if not run.partitions:
            return pl.Series(dtype=pl.Date)
        if not run.find(linked_matches):
            _execute(instance, plan.Task(jobs.PUBLISH.name, []), only=linked_matches)
        return run.view(linked)["matches"]["date"]


@contextmanager
def _scanned(home: Home) -> Iterator[dg.DagsterInstance]:
    with _waiting_for(home, "command"), _waiting_for(home, "work"), open_instance(home) as instance:
        fail_abandoned_runs(instance, is_command_line=True)
        prune_history(instance, home)
        if needs_scan(home):
            _execute(instance, plan.Task(jobs.SCAN.name, []))
        yield instance


@contextmanager
def _waiting_for(home: Home, name: str) -> Iterator[None]:
    progress("Waiting for other runs in this home")
    with home.lock(name):
        progress("Starting Dagster")
        yield


def _execute(
    instance: dg.DagsterInstance, task: plan.Task, config: Mapping[str, Any] | None = None, only: Step | None = None
) -> None:
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    selection = [dg.AssetKey(only.name)] if only else None
    tags = task.tags | {CLI_TAG: "true", LIMIT_TAG: NO_LIMIT}
    try:
        with connections_kept():
            definitions.resolve_job_def(task.job).execute_in_process(
                {**quiet, **(config or {})}, instance, tags=tags, asset_selection=selection
            )
    except dg.Failure as failure:
        raise PlusMinusError(failure.description) from None
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
