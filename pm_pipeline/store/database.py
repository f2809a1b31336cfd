"""Frames in DuckDB files, each written whole under a temporary name."""

import glob
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import duckdb

from pm_pipeline.files import replacing
from pm_pipeline.table import Frames, Table

OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}
SMALL_BLOCKS = 16_384  # the default would make every league-season's file 2 MB


def sql(name: str) -> str:
    """The statement in `sql/<name>.sql`."""
    return resources.files("pm_pipeline.sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def write_tables(path: Path, tables: Sequence[Table], frames: Frames) -> None:
    """A table that `frames` lacks is written empty."""
    with (
        replacing(path) as draft,
        duckdb.connect(draft, config=OFFLINE | {"default_block_size": SMALL_BLOCKS}) as database,
    ):
        database.begin()
        for table in tables:
            database.from_arrow(table.conform(frames.get(table.name, table.from_rows())).to_arrow()).create(
                table.name
            )
        database.commit()
        database.execute("CHECKPOINT")  # closing would do it too, but says nothing if the disk is full


def read_tables(paths: Sequence[Path], tables: Sequence[Table]) -> Frames:
    """Each table's rows from all the files, in their order."""
    if not paths:
        return {table.name: table.from_rows() for table in tables}
    files = [glob.escape(str(path)) for path in paths]
    with duckdb.connect(config=OFFLINE) as database:
        return {
            table.name: table.conform(
                database.sql(sql("store/read"), params={"files": files, "name": table.name}).pl()
            )
            for table in tables
        }
