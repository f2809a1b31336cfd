"""Keeping the ratings current: scan once the files are still, load what changed, then refit once."""

from contextlib import ExitStack
from typing import Any

import dagster as dg
from filelock import Timeout

from dagster_project import jobs, plan
from dagster_project.history import prune_history
from dagster_project.instance import ACTIVE, fail_abandoned_runs
from dagster_project.records import Records
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.listing import list_sources
from pm_pipeline.feeds.discovery.scan import is_current
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.steps.report import report
from pm_pipeline.steps.warehouse import warehouse
from pm_pipeline.table import digest
from pm_pipeline.version import forget_code_versions

ATTEMPTS = 3
USUAL_LOAD_RUNS = 12
GOAL_TAG = "plusminus/goal"  # the same for every attempt at the same work on the same inputs


@dg.sensor(
    jobs=[jobs.SCAN, jobs.LOAD, jobs.REFIT, jobs.PUBLISH],
    minimum_interval_seconds=5,
    default_status=dg.DefaultSensorStatus.RUNNING,
    description="New, changed or withdrawn source files reload their league-seasons, and one refit follows.",
)
def new_data(context: dg.SensorEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
    home, instance = Home.locate().create(), context.instance
    try:
        with ExitStack() as held:
            for name in ("fetch", "command", "work"):
                held.enter_context(home.lock(name).acquire(timeout=0))
            fail_abandoned_runs(instance, is_command_line=True)
            is_backfilling = any(each.status.name == "REQUESTED" for each in instance.get_backfills(limit=20))
            if is_backfilling or instance.get_runs_count(dg.RunsFilter(statuses=ACTIVE)):
                return dg.SkipReason("Waiting for runs and backfills to end.")
            prune_history(instance, home)
            forget_code_versions()  # its runs load the code afresh
            return _next_runs(instance, HomeRun.as_published(home))
    except Timeout:
        return dg.SkipReason("Waiting for a run or a fetch to end.")
    except PlusMinusError as error:
        raise dg.Failure(str(error)) from None


def _next_runs(instance: dg.DagsterInstance, run: HomeRun) -> list[dg.RunRequest] | dg.SkipReason:
    listing, inputs = list_sources(run.home), digest(run.given, report.code_version, run.settings.run_timeout_minutes)
    if not is_current(run.home, run.catalogue, listing):
        if -1 < listing.quiet_seconds() < run.settings.settle_seconds:
            return dg.SkipReason("Waiting for the files to stop changing.")
        return _attempts(instance, [plan.Task(jobs.SCAN.name, [])], listing.fingerprint + inputs) or _given_up("scan")
    records = Records(instance, run)
    if requests := _attempts(instance, _spread(plan.to_load(records)), inputs):
        return requests
    # An asset that somebody made with other settings, and did not publish, is left for them to look at.
    if refit := plan.refit(records, shown=[warehouse, report]):
        return _attempts(instance, [refit], inputs, plan.run_config(run)) or _given_up("refit")
    plan.clear_if_empty(records)
    if errors := run.catalogue.errors:
        return dg.SkipReason(f"Up to date, apart from files that cannot be read ({len(errors)}). {errors[0]}")
    return dg.SkipReason("Up to date." if run.partitions else run.home.where_to_put_files)


def _spread(keys: list[str]) -> list[plan.Task]:
    """A run for each league-season, unless there are so many that starting the runs would be most of the work."""
    size = 1 + len(keys) // USUAL_LOAD_RUNS
    return [plan.Task(jobs.LOAD.name, keys[first : first + size]) for first in range(0, len(keys), size)]


def _attempts(
    instance: dg.DagsterInstance, tasks: list[plan.Task], inputs: str, config: dict[str, Any] | None = None
) -> list[dg.RunRequest]:
    requests = []
    for task in tasks:
        goal = {GOAL_TAG: digest(task if task.job == jobs.LOAD.name else task.job, inputs)}
        latest = instance.get_runs(dg.RunsFilter(tags=goal), limit=ATTEMPTS)
        if sum(not each.is_success for each in latest) < ATTEMPTS:
            key, tags = (task.partitions[0], goal) if len(task.partitions) == 1 else (None, goal | task.tags)
            requests.append(dg.RunRequest(job_name=task.job, partition_key=key, tags=tags, run_config=config))
    return requests


def _given_up(job: str) -> dg.SkipReason:
    return dg.SkipReason(
        f"The {job} failed {ATTEMPTS} times: see its last run. It is tried again when a file or setting changes, "
        "or by `plusminus run`."
    )
