"""The jobs that the sensor and the command line launch. Each selects its upstream, back to where the last one ends."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from dagster_project.lineage import STEPS
from dagster_project.resources import Pipeline, as_failure
from pm_pipeline.fetching.named import fetch_named
from pm_pipeline.steps.report import report
from pm_pipeline.steps.sources import raw_feed, source_files
from pm_pipeline.steps.stints import stints
from pm_pipeline.steps.xg import xg_study

AFTER_LOADING = dg.AssetSelection.assets(report.name).upstream() - dg.AssetSelection.assets(
    source_files.name, raw_feed.name, stints.name, xg_study.name
)
PARTITIONED = dg.AssetSelection.assets(*(step.name for step in STEPS if step.is_partitioned))

SCAN = dg.define_asset_job("scan", [source_files.name], description="Read new and changed files.")
LOAD = dg.define_asset_job("load", [stints.name], description="Check a league-season and cut it into stints.")
REFIT = dg.define_asset_job("refit", AFTER_LOADING, description="Bring the models, ratings and report up to date.")
PUBLISH = dg.define_asset_job(
    "publish",
    AFTER_LOADING - PARTITIONED,
    description="A refit that asks for no partitions, so that it opens in the Launchpad. It makes those that it needs.",
)


@dg.op(out=dg.Out(dg.Nothing))
def compare_xg_families(pipeline: Pipeline) -> Iterator[Any]:
    with as_failure():
        for step in (xg_study, report):
            yield from pipeline.whole_home().unselected(step)


@dg.job(name="study", description="Compare the four xG model families, and publish the result.")
def STUDY() -> None:
    compare_xg_families()


@dg.op(out=dg.Out(dg.Nothing))
def fetch_named_sources(context: dg.OpExecutionContext, pipeline: Pipeline) -> None:
    with as_failure():
        for note in fetch_named(pipeline.home, lambda *_: None):
            context.log.info(note)


@dg.job(name="fetch", description="Download what is new from the sources named under [fetch] in plusminus.toml.")
def FETCH() -> None:
    fetch_named_sources()


JOBS: list[Any] = [FETCH, SCAN, LOAD, REFIT, PUBLISH, STUDY]
