"""Dagster's SQLite files: in a folder of any name, kept open during a run, and started afresh if they are damaged."""

import glob
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

import sqlalchemy
from dagster._core.instance import config
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage
from dagster._core.storage.sqlite_storage import DagsterSqliteStorage
from dagster_shared.yaml_utils import load_yaml_from_globs

from pm_pipeline.files import discard


def _address(base_dir: str, db_name: str) -> str:
    return "sqlite:///" + quote((Path(base_dir) / f"{db_name}.db").absolute().as_posix(), safe="/:")


# Dagster puts the path into a URL as it stands, where `%20` or `?` would lead to a file outside the home.
# Each of its processes imports this module, because dagster.yaml names the class below.
for module in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
    vars(module)["create_db_conn_string"] = _address
# It also takes the path of dagster.yaml for a pattern, so that with `[` in it all our settings would be lost.
vars(config)["load_yaml_from_globs"] = lambda path: load_yaml_from_globs(glob.escape(path))


class _KeptPool(sqlalchemy.QueuePool):
    """Dagster disposes of its engine after every event."""

    def dispose(self) -> None:
        pass

    def recreate(self) -> "_KeptPool":
        return self


@contextmanager
def connections_kept() -> Iterator[None]:
    """For the length of a run. Opening and closing its file for each event takes longer than writing the event."""
    usual, engines = vars(sqlite_event_log)["create_engine"], []

    @cache
    def kept(address: str) -> sqlalchemy.Engine:
        engines.append(
            engine := sqlalchemy.create_engine(
                address, poolclass=_KeptPool, connect_args={"timeout": sqlite_event_log.SQLITE_BUSY_TIMEOUT_SECONDS}
            )
        )
        # A power cut may then lose the last events, which the next run records again.
        sqlalchemy.event.listen(
            engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL")
        )
        return engine

    vars(sqlite_event_log)["create_engine"] = lambda address, **_: kept(address)
    try:
        yield
    finally:
        vars(sqlite_event_log)["create_engine"] = usual
        for engine in engines:
            sqlalchemy.QueuePool.dispose(cast(_KeptPool, engine.pool))


class HomeStorage(DagsterSqliteStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "HomeStorage":
        return cls.from_local(inst_data=inst_data, **config_value)


def clear_damaged(folder: Path) -> None:
    """It is only history: results are in the store. The runs and the index of their events stand or fall together."""
    history = folder / "history"
    if not all(map(_is_sound, (history / "runs.db", history / "runs" / "index.db"))):
        shutil.rmtree(history, ignore_errors=True)
    for path in (folder / "schedules" / "schedules.db", *history.glob("runs/*-*.db")):
        if not _is_sound(path):
            for each in path.parent.glob(f"{path.name}*"):
                discard(each)


def _is_sound(path: Path) -> bool:
    """SQLite's header has the file's length, so the first query notices a cut."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30)) as database:
            return bool(database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0])
    except sqlite3.DatabaseError as error:
        return path.exists() and error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
