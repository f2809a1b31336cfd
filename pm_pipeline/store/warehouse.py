"""Publishing `warehouse.duckdb`: built aside, made read-only, and swapped in by one rename."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl

from pm_pipeline.cache import Cache
from pm_pipeline.files import put_in_place, remove_drafts, replacing, set_writable
from pm_pipeline.home import Home
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.schema import RATING_HISTORY
from pm_pipeline.store.database import as_arrow, new_database
from pm_pipeline.store.schema import STINTS, WAREHOUSE_TABLES
from pm_pipeline.table import Frames, Table

LONGEST = (STINTS, RATING_HISTORY)


class Rows(NamedTuple):
    """Some rows of a table. The query knows each of the frames as `new_<name>`."""

    query: str
    frames: Frames

    @classmethod
    def of(cls, frame: pl.DataFrame) -> "Rows":
        return cls("FROM new_rows", {"rows": frame})


Contents = Mapping[str, Iterable[Rows]]  # by table; a long one comes a part at a time


def publish(home: Home, settled: Contents, key: str, rest: Contents) -> None:
    """The `settled` rows are written once for each `key`, to a database of which every warehouse begins as a copy."""

    def write_settled(path: Path) -> None:
        with new_database(path) as database:
            database.begin()  # or each comment would wait for the disk
            for table in WAREHOUSE_TABLES:
                _create(database, table)
            database.commit()
            _insert(database, settled)

    start = Cache(home.store / "settled").file("warehouse", key, write_settled)
    waiting = home.store / "waiting"
    with replacing(waiting / f"{time.time_ns()}.duckdb") as draft, new_database(draft, like=start) as database:
        _insert(database, rest)
    swap_in(home)
    remove_drafts(waiting)


def _insert(database: duckdb.DuckDBPyConnection, contents: Contents) -> None:
    def fill(table: Table) -> None:
        with database.cursor() as cursor:
            cursor.begin()
            for query, frames in contents[table.name]:
                for name, frame in frames.items():
                    cursor.register(f"new_{name}", as_arrow(frame))
                cursor.execute(f"INSERT INTO {table.name} BY NAME {query}")
            cursor.commit()

    # One thread for each table keeps its rows in order. There is no checkpoint until the end.
    database.execute("SET threads = 1; SET checkpoint_threshold = '1TB'")
    tables = [table for table in WAREHOUSE_TABLES if table.name in contents]
    in_threads(fill, sorted(tables, key=lambda table: table not in LONGEST))
    database.execute("RESET threads")


def swap_in(home: Home) -> None:
    """The newest fit may have to wait: Windows replaces no file that is open. Elsewhere its reader keeps it."""
    newest, *older = home.warehouses
    if newest == home.warehouse:
        return
    set_writable(home.warehouse, True)
    try:
        # A log left by somebody who wrote to the old file would be replayed into the new one.
        home.warehouse.with_name(home.warehouse.name + ".wal").unlink(missing_ok=True)
        for superseded in older[:-1]:
            superseded.unlink()
        put_in_place(newest, home.warehouse)
    except PermissionError:
        return
    finally:
        set_writable(home.warehouse, False)


def _create(database: duckdb.DuckDBPyConnection, table: Table) -> None:
    database.from_arrow(as_arrow(table.from_rows())).create(table.name)
    comments = {f"TABLE {table.name}": table.description}
    comments |= {f'COLUMN {table.name}."{name}"': comment for name, (_, comment) in table.columns.items()}
    database.execute(";".join(f"COMMENT ON {what} IS $${comment}$$" for what, comment in comments.items()))
