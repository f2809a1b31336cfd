"""Everything that Dagster loads. The home is `PLUSMINUS_HOME`, or else `./plusminus-home`."""

import dagster as dg

from dagster_project.assets import ASSETS
from dagster_project.jobs import JOBS
from dagster_project.resources import Pipeline
from dagster_project.schedule import stay_current
from dagster_project.sensor import new_data

definitions = dg.Definitions(
    assets=ASSETS,
    jobs=JOBS,
    schedules=[stay_current],
    sensors=[new_data],
    resources={"pipeline": Pipeline.configure_at_launch()},
    executor=dg.in_process_executor,  # a process for each step would cost more than most steps do
)
