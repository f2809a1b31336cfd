"""Publishing `warehouse.duckdb`: built aside, made read-only, and swapped in by one rename."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from pm_pipeline.files import put_in_place, remove_drafts, replacing, set_writable
from pm_pipeline.home import Home
from pm_pipeline.inplay.schema import WIN_PROBABILITIES
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.schema import RATING_HISTORY
from pm_pipeline.store.database import as_arrow, batches, new_database, read_tables, rows_in, sql
from pm_pipeline.store.schema import SHOTS, STINTS, WAREHOUSE_TABLES
from pm_pipeline.table import Frames, Table

BUILT_BY_SQL = (STINTS, SHOTS)  # from sql/warehouse/, which knows each table as `new_<name>`
LONGEST = (STINTS, RATING_HISTORY)
MATCHES_AT_ONCE = 10_000
# A league-season also holds the matches that another feed delivered better.
OF_ACCEPTED_MATCHES = " SEMI JOIN new_matches USING (match_id) ORDER BY match_id, moment"


def publish(home: Home, frames: Frames, stored: Mapping[str, tuple[Table, Sequence[Path]]]) -> None:
    """A table that is not in `frames` comes from its `stored` files. The long ones are copied a part at a time."""
    published = {table.name for table in WAREHOUSE_TABLES}
    built = " ".join(sql(f"warehouse/{table.name}") for table in BUILT_BY_SQL)
    for table, files in stored.values():
        if table.name not in published | frames.keys() and f"new_{table.name}" in built:
            frames = frames | read_tables(files, [table])
    matches = frames["matches"].select("match_id").sort("match_id")
    given = {f"new_{name}": as_arrow(frame) for name, frame in frames.items()}

    def fill(table: Table) -> None:
        with database.cursor() as cursor:

            def insert(rows: str, **more: pa.Table) -> None:
                for name, each in (given | more).items():
                    if name in rows:
                        cursor.register(name, each)
                cursor.execute(f"INSERT INTO {table.name} BY NAME {rows}")

            cursor.begin()
            if table in BUILT_BY_SQL:
                for part in matches.iter_slices(MATCHES_AT_ONCE):
                    insert(sql(f"warehouse/{table.name}"), these_matches=as_arrow(part))
            elif table.name in frames:
                insert(f"FROM new_{table.name}")
            else:
                for files in batches(stored[table.name][1]):
                    insert(rows_in(files, table) + (OF_ACCEPTED_MATCHES if table is WIN_PROBABILITIES else ""))
            cursor.commit()

    with replacing(home.store / "waiting" / f"{time.time_ns()}.duckdb") as draft, new_database(draft) as database:
        database.begin()  # or each comment would wait for the disk
        for table in WAREHOUSE_TABLES:
            _create(database, table)
        database.commit()
        # One thread for each table keeps its rows in order. There is no checkpoint until the end.
        database.execute("SET threads = 1; SET checkpoint_threshold = '1TB'")
        in_threads(fill, sorted(WAREHOUSE_TABLES, key=lambda table: table not in LONGEST))
    swap_in(home)
    remove_drafts(home.store / "waiting")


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
