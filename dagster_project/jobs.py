"""The jobs that the sensor and the command line launch."""

import dagster as dg

from pm_pipeline.steps.graph import LOAD_STEPS, REFIT_STEPS
from pm_pipeline.steps.targets import XG_STUDY

PUBLISHED = ["warehouse", "report"]

SCAN = dg.define_asset_job("scan", ["source_files"], description="Read new and changed files.")
LOAD = dg.define_asset_job(
    "load", [step.name for step in LOAD_STEPS], description="Check a league-season and cut it into stints."
)
REFIT = dg.define_asset_job(
    "refit",
    [step.name for step in REFIT_STEPS] + PUBLISHED,
    description="Bring the models, ratings and report up to date.",
)
PUBLISH = dg.define_asset_job("publish", PUBLISHED, description="Publish, first making whatever is out of date.")
STUDY = dg.define_asset_job("study", [XG_STUDY.name, *PUBLISHED], description="Compare the four xG model families.")
JOBS = [SCAN, LOAD, REFIT, PUBLISH, STUDY]
