"""Keeping the ratings current: scan once the files are still, load what changed, then refit once."""

import dagster as dg
from filelock import Timeout

from dagster_project import jobs, plan
from dagster_project.history import prune_history
from dagster_project.instance import ACTIVE, fail_abandoned_runs
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.listing import list_sources
from pm_pipeline.feeds.discovery.scan import is_current
from pm_pipeline.home import Home
from pm_pipeline.steps.engine import Run
from pm_pipeline.store.warehouse import swap_in
from pm_pipeline.table import digest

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
        with home.lock("command").acquire(timeout=0), home.lock("work").acquire(timeout=0):
            fail_abandoned_runs(instance, is_command_line=True)
            is_backfilling = any(each.status.name == "REQUESTED" for each in instance.get_backfills(limit=20))
            if is_backfilling or instance.get_runs_count(dg.RunsFilter(statuses=ACTIVE)):
                return dg.SkipReason("Waiting for runs and backfills to end.")
            prune_history(instance, home)
            swap_in(home)
            return _next_runs(instance, Run.start(home))
    except Timeout:
        return dg.SkipReason("Waiting for a run to end.")
    except PlusMinusError as error:
        raise dg.Failure(str(error)) from None


def _next_runs(instance: dg.DagsterInstance, run: Run) -> list[dg.RunRequest] | dg.SkipReason:
    listing = list_sources(run.home)
    if not is_current(run.home, run.catalogue, listing):
        if -1 < listing.quiet_seconds() < run.settings.settle_seconds:
            return dg.SkipReason("Waiting for the files to stop changing.")
        return _attempts(instance, [plan.Task(jobs.SCAN.name, [])], listing.fingerprint) or _given_up("scan")
    if requests := _attempts(instance, _spread(list(plan.loads(instance, run))), run.inputs):
        return requests
    if refit := plan.refit(instance, run, is_strict=False):
        return _attempts(instance, [refit], run.inputs) or _given_up("refit")
    if errors := run.catalogue.errors:
        return dg.SkipReason(f"Up to date, apart from files that cannot be read ({len(errors)}). {errors[0]}")
    return dg.SkipReason(
        "Up to date." if run.catalogue.partitions else f"No matches yet: put files in {run.home.landing}."
    )


def _spread(loads: list[plan.Task]) -> list[plan.Task]:
    """A run for each league-season, unless there are so many that starting the runs would be most of the work."""
    size = 1 + sum(len(task.partitions) for task in loads) // USUAL_LOAD_RUNS
    return [
        task._replace(partitions=task.partitions[first : first + size])
        for task in loads
        for first in range(0, len(task.partitions), size)
    ]


def _attempts(instance: dg.DagsterInstance, tasks: list[plan.Task], inputs: str) -> list[dg.RunRequest]:
    requests = []
    for task in tasks:
        goal = {GOAL_TAG: digest(task if task.job == jobs.LOAD.name else task.job, inputs)}
        latest = instance.get_runs(dg.RunsFilter(tags=goal), limit=ATTEMPTS)
        if sum(not each.is_success for each in latest) < ATTEMPTS:
            key, tags = (task.partitions[0], goal) if len(task.partitions) == 1 else (None, goal | task.tags)
            requests.append(dg.RunRequest(job_name=task.job, partition_key=key, tags=tags))
    return requests


def _given_up(job: str) -> dg.SkipReason:
    return dg.SkipReason(
        f"The {job} failed {ATTEMPTS} times: see its last run. It is tried again when a file or setting changes, "
        "or by `plusminus run`."
    )
