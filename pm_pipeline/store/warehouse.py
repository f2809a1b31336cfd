"""Publishing `warehouse.duckdb`: built aside, made read-only, and swapped in by one rename."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb

from pm_pipeline.files import remove_drafts, replacing
from pm_pipeline.inplay.schema import WIN_PROBABILITIES
from pm_pipeline.store.database import OFFLINE, as_arrow, rows_in, sql
from pm_pipeline.store.schema import SHOTS, STINTS, WAREHOUSE_TABLES
from pm_pipeline.table import Frames, Table

BUILT_BY_SQL = (STINTS, SHOTS, WIN_PROBABILITIES)  # from sql/warehouse/, which knows each table as `new_<name>`


def publish(path: Path, frames: Frames, stored: Iterable[tuple[Table, Sequence[Path]]]) -> None:
    """A table that is not in `frames` streams from its `stored` files.

    A reader that has the old file open keeps the old file, and so blocks nothing.
    """
    with replacing(path) as draft:
        with duckdb.connect(draft, config=OFFLINE) as database:
            for table, files in stored:
                database.register(
                    f"new_{table.name}", database.sql(rows_in(files, table)) if files else table.from_rows()
                )
            for name, frame in frames.items():
                database.register(f"new_{name}", as_arrow(frame))
            for table in BUILT_BY_SQL:
                _create(database, table, sql(f"warehouse/{table.name}"))
            database.execute("SET threads = 1")  # the other tables are not sorted, and several would shuffle them
            for table in WAREHOUSE_TABLES:
                if table not in BUILT_BY_SQL:
                    _create(database, table, f"FROM new_{table.name}")
            database.execute("CHECKPOINT")
        draft.chmod(draft.stat().st_mode & 0o444)
        # A log left by somebody who wrote to the old file would be replayed into the new one.
        path.with_name(path.name + ".wal").unlink(missing_ok=True)
    remove_drafts(path.parent, path.name)


def _create(database: duckdb.DuckDBPyConnection, table: Table, source: str) -> None:
    database.from_arrow(as_arrow(table.from_rows())).create(table.name)
    comments = {f"TABLE {table.name}": table.description}
    comments |= {f'COLUMN {table.name}."{name}"': comment for name, (_, comment) in table.columns.items()}
    database.execute(";".join(f"COMMENT ON {what} IS $${comment}$$" for what, comment in comments.items()))
    database.execute(f"INSERT INTO {table.name} BY NAME {source}")
