"""One asset for each step, between the source files at one end and the warehouse and report at the other."""

import time
import warnings
from contextlib import nullcontext

import dagster as dg

from dagster_project import jobs, partitions
from dagster_project.checks import checks_of
from dagster_project.instance import CLI_TAG
from dagster_project.metadata import column_schema, main_table, preview, summaries
from dagster_project.plots import PLOTS, plots
from dagster_project.resources import Pipeline, as_failure
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.catalogue import PROBLEMS
from pm_pipeline.feeds.discovery.listing import list_sources
from pm_pipeline.feeds.discovery.scan import scan
from pm_pipeline.home import Home
from pm_pipeline.steps import matches
from pm_pipeline.steps.engine import Step, progress
from pm_pipeline.steps.graph import LOAD_STEPS, REFIT_STEPS, STEPS
from pm_pipeline.steps.publishing import ensure_report, ensure_warehouse
from pm_pipeline.steps.targets import XG_STUDY

warnings.filterwarnings("ignore", ".*backfill_policy", dg.BetaWarning)

CLI_SETTLE_SECONDS = 1.0  # somebody who types the command believes that the copying is over
MOST_WAITS = 120
READS_SOURCES = (matches.RAW_FEED, matches.ODDS, matches.KEEPER_SKILLS)


@dg.asset(
    group_name="sources",
    description="Every file in the source folders: what it is, and what is wrong with it. Finds the league-seasons.",
    metadata={"dagster/column_schema": column_schema(PROBLEMS)},
    check_specs=[check.spec for check in checks_of("source_files")],
)
def source_files(context: dg.AssetExecutionContext, pipeline: Pipeline) -> dg.MaterializeResult:
    with as_failure(), pipeline.locked():
        settle = pipeline.home.settings().settle_seconds
        settle = min(settle, CLI_SETTLE_SECONDS) if CLI_TAG in context.run.tags else settle
        _wait_for_quiet(pipeline.home, settle)
        catalogue = scan(pipeline.home, progress)
        keys = partitions.sync(context.instance, catalogue)
        return dg.MaterializeResult(
            metadata={
                "files": len(catalogue.files),
                "league-seasons": len(keys),
                "problems": preview(catalogue.problem_rows(), 50),
            },
            check_results=[check.evaluate(pipeline.load(), {}) for check in checks_of("source_files")],
        )


def _wait_for_quiet(home: Home, seconds: float) -> None:
    for _ in range(MOST_WAITS):
        if not 0 < (wait := seconds - list_sources(home).quiet_seconds()) <= seconds + 1:
            return
        progress("Waiting for the files to stop changing")
        time.sleep(wait)
    raise PlusMinusError("Files in the source folders keep changing: run again when the copying is over.")


def asset_of(step: Step) -> dg.AssetsDefinition:
    table, checks = main_table(step.name, step.tables), checks_of(step.name)

    def whole(pipeline: Pipeline) -> dg.MaterializeResult:
        with as_failure():
            run = pipeline.refit()
            frames = run.read(step) if checks or table.name in PLOTS else {}
            return dg.MaterializeResult(
                metadata=summaries(run.paths(step), table)[0]
                | plots(frames, run.store)
                | {"recomputed": (step, None) in run.computed},
                check_results=[check.evaluate(run, frames) for check in checks],
                data_version=dg.DataVersion(run.store.version(run.ensure(step))),
            )

    def by_partition(context: dg.AssetExecutionContext, pipeline: Pipeline) -> None:
        # A scan could remove the parsed files that raw_feed reads.
        with as_failure(), pipeline.locked() if step is matches.RAW_FEED else nullcontext():
            run = pipeline.load() if step in LOAD_STEPS else pipeline.refit()
            asked = set(context.partition_keys)
            # A refit is asked for the league-seasons that were loaded, but a new model moves the others too.
            keys = sorted(asked.union(run.catalogue.partitions if context.job_name == jobs.REFIT.name else []))
            run.ensure_each(step, keys)
            shown = [key for key in keys if key in asked or (step, key) in run.computed]
            for key, metadata in zip(shown, summaries([run.ensure(step, key) for key in shown], table), strict=True):
                metadata["recomputed"] = (step, key) in run.computed
                metadata["state"] = run.catalogue.states.get(key, "withdrawn")
                if key in asked:
                    context.add_asset_metadata(metadata, partition_key=key)
                else:
                    context.log_event(dg.AssetMaterialization(step.name, partition=key, metadata=metadata))

    # A league-season loads in a run of its own, on any worker. Later steps share models, and so share a run.
    backfill = dg.BackfillPolicy.multi_run(1) if step in LOAD_STEPS else dg.BackfillPolicy.single_run()
    return dg.asset(
        name=step.name,
        group_name=step.group,
        description=step.description,
        deps=[need.name for need in step.needs] + (["source_files"] if step in READS_SOURCES else []),
        partitions_def=partitions.LEAGUE_SEASONS if step.is_partitioned else None,
        backfill_policy=backfill if step.is_partitioned else None,
        metadata={"dagster/column_schema": column_schema(table)},
        check_specs=[check.spec for check in checks],
        kinds={"duckdb"},
    )(by_partition if step.is_partitioned else whole)


@dg.asset(
    group_name="published",
    description="`warehouse.duckdb`: every table, from one consistent fit, with the inputs and settings that made it.",
    deps=[step.name for step in (*REFIT_STEPS, XG_STUDY) if not any(step in other.needs for other in REFIT_STEPS)],
    kinds={"duckdb"},
)
def warehouse(pipeline: Pipeline) -> dg.MaterializeResult:
    with as_failure():
        run = pipeline.refit()
        is_new = ensure_warehouse(run)
    troubled = [f"{key}: {state}" for key, state in run.catalogue.states.items() if state != "ok"]
    path = dg.MetadataValue.path(run.home.warehouse)
    return dg.MaterializeResult(metadata={"path": path, "recomputed": is_new, "stale or failed": troubled})


@dg.asset(group_name="published", description="The report for analysts, which opens from disk.", deps=[warehouse])
def report(pipeline: Pipeline) -> dg.MaterializeResult:
    with as_failure():
        is_new = ensure_report(pipeline.refit())
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(pipeline.home.report), "recomputed": is_new})


ASSETS = [source_files, *map(asset_of, STEPS), warehouse, report]
