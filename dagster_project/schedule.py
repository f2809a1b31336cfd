"""Fetching the sources that the user has named. The sensor then does the rest."""

import time

import dagster as dg

from dagster_project import jobs
from dagster_project.instance import ACTIVE
from dagster_project.resources import as_failure
from pm_pipeline.fetching.named import NONE_NAMED
from pm_pipeline.home import Home
from pm_pipeline.table import digest

SOURCES_TAG = "plusminus/sources"


# It looks every minute, so that new settings need no restart, and a laptop catches up when it wakes.
@dg.schedule(
    job=jobs.FETCH,
    cron_schedule="* * * * *",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Fetches what is named under [fetch] in plusminus.toml, as often as `every_hours` there says.",
)
def stay_current(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    with as_failure():
        settings = Home.locate().settings().fetch
    if not settings.named:
        return dg.SkipReason(NONE_NAMED)
    if context.instance.get_runs_count(dg.RunsFilter(job_name=jobs.FETCH.name, statuses=ACTIVE)):
        return dg.SkipReason("The last fetch is still going on.")
    tags = {SOURCES_TAG: digest(settings.model_dump(exclude={"every_hours"}))}
    for last in context.instance.get_run_records(dg.RunsFilter(tags=tags), limit=1):
        if (hours := settings.every_hours - (time.time() - last.create_timestamp.timestamp()) / 3600) > 0:
            return dg.SkipReason(f"The next fetch is in {hours:.1f} hours.")
    return dg.RunRequest(tags=tags)
