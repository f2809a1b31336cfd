"""Frames in DuckDB files, each written whole under a temporary name."""

import glob
from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa

from pm_pipeline.files import replacing
from pm_pipeline.table import Frames, Table

OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}
SMALL_BLOCKS = 16_384  # the default would make every league-season's file 2 MB


def sql(name: str) -> str:
    """The statement in `sql/<name>.sql`."""
    return resources.files("pm_pipeline.sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def as_arrow(frame: pl.DataFrame) -> pa.Table:
    """Without the copy of all its text that older Arrow types would need."""
    return frame.to_arrow(compat_level=pl.CompatLevel.newest())


def write_tables(path: Path, tables: Sequence[Table], frames: Frames) -> None:
    with (
        replacing(path) as draft,
        duckdb.connect(draft, config=OFFLINE | {"default_block_size": SMALL_BLOCKS}) as database,
    ):
        database.begin()
        for table in tables:
            database.from_arrow(as_arrow(table.conform(frames[table.name]))).create(table.name)
        database.commit()
        database.execute("CHECKPOINT")  # closing would do it too, but says nothing if the disk is full


def rows_in(paths: Sequence[Path], table: Table) -> str:
    """A query for a table's rows in all the files. With several threads, it shuffles a long table."""
    files = ", ".join(str(duckdb.ConstantExpression(glob.escape(str(path)))) for path in paths)
    return f"FROM read_duckdb([{files}], table_name = '{table.name}', hive_partitioning = false)"


def read_tables(paths: Sequence[Path], tables: Sequence[Table]) -> Frames:
    if not paths:
        return {table.name: table.from_rows() for table in tables}
    with _reader().cursor() as database:
        return {table.name: table.conform(database.sql(rows_in(paths, table)).pl()) for table in tables}


def glance(paths: Sequence[Path], table: Table, rows: int) -> list[tuple[int, pl.DataFrame]]:
    """For each file, the table's length and its first rows."""
    source = rows_in(paths, table)
    with _reader().cursor() as database:
        counts = dict(database.sql(f"SELECT file_index, count(*) {source} GROUP BY ALL").fetchall())
        heads = database.sql(f"SELECT file_index, * {source} WHERE rowid < {rows}").pl()
    return [(counts.get(file, 0), heads.filter(file_index=file).drop("file_index")) for file in range(len(paths))]


@cache
def _reader() -> duckdb.DuckDBPyConnection:
    """Shared, because starting DuckDB takes longer than reading a league-season. One thread keeps rows in order."""
    return duckdb.connect(config=OFFLINE | {"threads": 1})
