"""One asset for each step, from the source files to the warehouse and the report."""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION

from dagster_project import jobs, partitions
from dagster_project.instance import CLI_TAG
from dagster_project.lineage import STEPS, parents
from dagster_project.materialising import Event
from dagster_project.metadata import definition_metadata
from dagster_project.resources import Pipeline, as_failure
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.listing import list_sources
from pm_pipeline.feeds.discovery.scan import scan
from pm_pipeline.graph.step import Source, Step
from pm_pipeline.home import Home
from pm_pipeline.progress import progress
from pm_pipeline.steps.matches import linked_matches
from pm_pipeline.steps.sources import SCANNED, source_files
from pm_pipeline.steps.stints import stints
from pm_pipeline.steps.warehouse import warehouse
from pm_pipeline.steps.xg import xg_study

warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

CLI_SETTLE_SECONDS = 1.0  # somebody who types the command believes that the copying is over
MOST_WAITS = 120
# Later assets wait for an output, but the events that Dagster makes of one give every partition the same data version.
WITHOUT_EVENTS = {SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True}


def _scan(context: dg.AssetExecutionContext, pipeline: Pipeline, step: Step) -> Iterator[Event]:
    home = pipeline.home_held_afresh()
    settle = home.settings().settle_seconds
    _wait_for_quiet(home, min(settle, CLI_SETTLE_SECONDS) if CLI_TAG in context.run.tags else settle)
    partitions.sync(context.instance, scan(home, progress))
    yield from pipeline.whole_home().asset(step)
    for found in SCANNED:
        yield from pipeline.whole_home().unselected(found)


def _wait_for_quiet(home: Home, seconds: float) -> None:
    for _ in range(MOST_WAITS):
        if not 0 < (wait := seconds - list_sources(home).quiet_seconds()) <= seconds + 1:
            return
        progress("Waiting for the files to stop changing")
        time.sleep(wait)
    raise PlusMinusError("Files in the source folders keep changing: run again when the copying is over.")


def _whole(context: dg.AssetExecutionContext, pipeline: Pipeline, step: Step) -> Iterator[Event]:
    selected = context.job_def.asset_layer.selected_asset_keys
    is_scanned = dg.AssetKey(source_files.name) not in selected or step is linked_matches
    if is_scanned and dg.AssetKey(warehouse.name) in selected:
        pipeline.work_ahead(warehouse)  # every other step is going to be asked for
    yield from pipeline.whole_home().asset(step)


def _by_partition(context: dg.AssetExecutionContext, pipeline: Pipeline, step: Step) -> Iterator[Event]:
    materialiser = pipeline.single_seasons() if step in stints.lineage else pipeline.whole_home()
    held = materialiser.records.run.partitions
    if withdrawn := set(context.partition_keys).difference(held):
        raise PlusMinusError(f"The source files no longer hold {min(withdrawn)}.")
    # A run can be asked only for neighbours. These two kinds go on to any other partition that is out of date.
    takes_all = context.job_name == jobs.REFIT.name or CLI_TAG in context.run.tags
    return materialiser.asset(step, context.partition_keys, held if takes_all else ())


def _described(step: Step) -> dict[str, Any]:
    return {
        "key": step.name,
        "group_name": step.group,
        "description": step.description,
        "deps": [each.name for each in (*parents(step), *step.uses_latest)],
        "metadata": definition_metadata(step),
        "kinds": None if isinstance(step, Source) else {"duckdb" if step.name != "report" else "html"},
    }


def asset_of(step: Step) -> dg.AssetsDefinition:
    work = _scan if step is source_files else _by_partition if step.is_partitioned else _whole
    # A league-season loads in a run of its own, on any worker. Later steps share models, and so share a run.
    backfill = dg.BackfillPolicy.multi_run(1) if step in stints.lineage else dg.BackfillPolicy.single_run()

    @dg.asset(
        **_described(step),
        code_version=step.code_version,
        partitions_def=partitions.LEAGUE_SEASONS if step.is_partitioned else None,
        backfill_policy=backfill if step.is_partitioned else None,
        check_specs=[
            dg.AssetCheckSpec(
                check.name, asset=step.name, description=check.description, blocking=check.severity == "blocking"
            )
            for check in step.checks
        ],
    )
    def asset(context: dg.AssetExecutionContext, pipeline: Pipeline) -> Iterator[Any]:
        with as_failure():
            yield from work(context, pipeline, step)
        yield dg.MaterializeResult(metadata=WITHOUT_EVENTS)

    return asset


# The study is an external asset, which "Materialize all" leaves alone.
ASSETS: list[dg.AssetsDefinition | dg.AssetSpec] = [*map(asset_of, STEPS), dg.AssetSpec(**_described(xg_study))]
