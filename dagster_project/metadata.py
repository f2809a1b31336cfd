"""What the UI shows beside an asset."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl

from pm_pipeline.store.database import glance
from pm_pipeline.table import Table

PREVIEW_ROWS = 8


def column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [dg.TableColumn(name, str(dtype), comment) for name, (dtype, comment) in table.columns.items()]
    )


def summaries(paths: Sequence[Path], table: Table) -> list[dict[str, Any]]:
    return [
        {"dagster/row_count": count, "preview": preview(head)} for count, head in glance(paths, table, PREVIEW_ROWS)
    ]


def preview(frame: pl.DataFrame, rows: int = PREVIEW_ROWS) -> dg.MetadataValue:
    """As a table and not as Markdown, so that a name is only ever text."""
    shown = frame.head(rows).select(~(pl.selectors.nested() | pl.selectors.binary()))
    shown = shown.with_columns(pl.selectors.float().as_expr().round(4)).cast(pl.String)
    schema = dg.TableSchema([dg.TableColumn(name) for name in shown.columns])
    return dg.MetadataValue.table([dg.TableRecord(row) for row in shown.to_dicts()], schema)


def main_table(name: str, tables: Sequence[Table]) -> Table:
    return next((table for table in tables if table.name == name), tables[0])
