"""What the UI shows beside an asset."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg
import polars as pl

from dagster_project.plots import PLOTS, plots
from pm_pipeline.feeds.discovery.catalogue import PROBLEMS
from pm_pipeline.feeds.schema import MATCHES, PEOPLE
from pm_pipeline.graph.fitted import MODEL
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.graph.run import Result
from pm_pipeline.graph.step import Publication, Source, Step
from pm_pipeline.parallel import in_threads
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.steps.matches import linked, linked_matches
from pm_pipeline.steps.sources import source_files
from pm_pipeline.steps.stints import stints
from pm_pipeline.steps.warehouse import warehouse
from pm_pipeline.store.database import glance

PREVIEW_ROWS, PROBLEMS_SHOWN = 8, 50
FIXTURE = pl.concat_str("home_team", "away_team", separator=" v ").alias("match")

Metadata = dict[str, Any]


def definition_metadata(step: Step) -> Metadata:
    if not _has_rows(step):
        return {}
    columns = [dg.TableColumn(name, str(dtype), comment) for name, (dtype, comment) in step.table.columns.items()]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def describe(run: HomeRun, step: Step, results: Sequence[Result]) -> list[Metadata]:
    """For the event of each result."""
    if not results:
        return []
    common, rows = _about_the_whole(run, step, results), _rows(run, step, results) if _has_rows(step) else [{}]
    return [
        common
        | theirs
        | ({} if isinstance(step, Source) else {"recomputed": (step, result.partition) in run.computed})
        | ({"seconds": round(took, 2)} if (took := run.computed.get((step, result.partition))) else {})
        | ({"state": run.catalogue.states[result.partition]} if result.partition else {})
        for result, theirs in zip(results, rows, strict=True)
    ]


def preview(frame: pl.DataFrame, rows: int = PREVIEW_ROWS) -> dg.MetadataValue:
    """As a table and not as Markdown, so that a name is only ever text."""
    shown = frame.head(rows).select(~(pl.selectors.nested() | pl.selectors.binary()))
    shown = shown.with_columns(pl.selectors.float().as_expr().round(4)).cast(pl.String)
    schema = dg.TableSchema([dg.TableColumn(name) for name in shown.columns])
    return dg.MetadataValue.table([dg.TableRecord(row) for row in shown.to_dicts()], schema)


def _has_rows(step: Step) -> bool:
    return bool(step.tables) and step.table is not MODEL


def _rows(run: HomeRun, step: Step, results: Sequence[Result]) -> list[Metadata]:
    if isinstance(step, Source):
        frames = in_threads(lambda result: run.read(step, [result], [step.table])[step.table.name], results)
        glances = [(frame.height, frame.head(PREVIEW_ROWS)) for frame in frames]
    else:
        glances = list(glance([result.path for result in results if result.path], step.table, PREVIEW_ROWS))
    count = "dagster/partition_row_count" if step.is_partitioned else "dagster/row_count"
    names = list(_names(run, step, results))
    return [{count: rows, "preview": preview(_named(head, names))} for rows, head in glances]


def _names(run: HomeRun, step: Step, results: Sequence[Result]) -> Iterator[pl.DataFrame]:
    """Frames of an id and its name, for the ids that the step's table shows bare."""
    if step.is_partitioned and stints in step.lineage:
        seasons = [run.results[stints, result.partition] for result in results]
        known = run.read(stints, seasons, [MATCHES])
    elif linked_matches in step.lineage:
        known = run.view(linked)
    else:
        return
    columns = step.table.columns.keys()
    if "match_id" in columns and "home_team" not in columns:
        yield known[MATCHES.name].select("match_id", FIXTURE).unique("match_id")
    if "name" not in columns and PEOPLE.name in known:
        for column in columns & {"player_id", "keeper_id"}:
            yield known[PEOPLE.name].select(pl.col("player_id").alias(column), "name")


def _named(rows: pl.DataFrame, names: list[pl.DataFrame]) -> pl.DataFrame:
    for each in names:
        an_id, name = each.columns
        rows = rows.join(each, on=an_id, how="left", maintain_order="left").select(name, pl.exclude(name))
    return rows


def _about_the_whole(run: HomeRun, step: Step, results: Sequence[Result]) -> Metadata:
    if step is source_files:
        advice = {} if run.partitions else {"what to do": run.home.where_to_put_files}
        problems = run.read(step, results, [PROBLEMS])[PROBLEMS.name]
        return advice | {"league-seasons": len(run.partitions), "problems": preview(problems, PROBLEMS_SHOWN)}
    if isinstance(step, Publication):
        return (_about_the_fit(run) if step is warehouse else {}) | {"path": dg.MetadataValue.path(step.path(run.home))}
    drawn = [table for table in step.tables if table.name in PLOTS]
    return plots(run.read(step, results, drawn), run.cache) if drawn else {}


def _about_the_fit(run: HomeRun) -> Metadata:
    with Warehouse(run.home.root) as published:
        date, players = published.fit["rating_date"], published.table("ratings")["player_id"].n_unique()
    troubled = [f"{key}: {state}" for key, state in run.catalogue.states.items() if state != "ok"]
    return {
        "rating date": str(date or "none: nothing could be rated"),
        "players rated": players,
        "overrides": ", ".join(f"{name} = {value}" for name, value in run.overrides.items()) or "none",
        "stale or failed": "; ".join(troubled) or "none",
    }
