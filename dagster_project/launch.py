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
from dagster_project.timeout import LIMIT_TAG, NO_LIMIT
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.scan import needs_scan
from pm_pipeline.home import Home
from pm_pipeline.steps.engine import Run, progress
from pm_pipeline.steps.matches import linked
from pm_pipeline.store.warehouse import swap_in


def bring_up_to_date(home: Home, overrides: Mapping[str, Any], with_study: bool = False) -> bool:
    """True if any result had to be made."""
    with _scanned(home) as instance:
        run = Run.start(home, overrides)
        is_changed = _load(instance, run)
        tasks = list(filter(None, [plan.refit(instance, run, is_strict=True)]))
        if with_study and run.catalogue.partitions:
            tasks.append(plan.Task(jobs.STUDY.name, []))
        for task in tasks:
            _execute(instance, task, overrides)
        swap_in(home)
        return is_changed or bool(tasks)


def match_dates(home: Home) -> pl.Series:
    """Of the sound matches that the sources hold now, in order, without fitting anything."""
    with _scanned(home) as instance:
        run = Run.start(home)
        _load(instance, run)
        return linked(run)["matches"]["date"]


@contextmanager
def _scanned(home: Home) -> Iterator[dg.DagsterInstance]:
    with _waiting_for(home, "command"), _waiting_for(home, "work"), open_instance(home) as instance:
        fail_abandoned_runs(instance, is_command_line=True)
        prune_history(instance, home)
        if needs_scan(home):
            _execute(instance, plan.Task(jobs.SCAN.name, []), {})
        yield instance


@contextmanager
def _waiting_for(home: Home, name: str) -> Iterator[None]:
    progress("Waiting for other runs in this home")
    with home.lock(name):
        progress("Starting Dagster")
        yield


def _load(instance: dg.DagsterInstance, run: Run) -> bool:
    tasks = list(plan.loads(instance, run))
    for task in tasks:
        _execute(instance, task, {})
    return bool(tasks)


def _execute(instance: dg.DagsterInstance, task: plan.Task, overrides: Mapping[str, Any]) -> None:
    config = {
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
        "resources": {"pipeline": {"config": dict(overrides)}},
    }
    tags = task.tags | {CLI_TAG: "true", LIMIT_TAG: NO_LIMIT}
    try:
        definitions.resolve_job_def(task.job).execute_in_process(config, instance, tags=tags)
    except dg.Failure as failure:
        raise PlusMinusError(failure.description) from None
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
