"""Which errors are the user's or the machine's to mend, and so get one message and no traceback."""

import errno
import sqlite3

import duckdb

from pm_pipeline.errors import PlusMinusError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# DuckDB, Polars and SQLite report it only in words.
NO_ROOM_WORDS = ("no space left", "not enough space", "disk is full", "quota exceeded", "file too large")
DISK_FULL = "The disk is full. The last results are whole: make room, and run the command again."


def message_for(error: BaseException) -> str | None:
    """None for a fault of ours."""
    if any(map(_is_disk_full, _causes(error))):
        return DISK_FULL
    expected = PlusMinusError | OSError | duckdb.OperationalError | duckdb.FatalException | sqlite3.OperationalError
    return next((str(each) for each in (error, getattr(error, "orig", None)) if isinstance(each, expected)), None)


def _causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error and error not in chain:  # Dagster's can go round in a circle
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


def _is_disk_full(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error) and error.sqlite_errorcode in (
        sqlite3.SQLITE_IOERR_SHMSIZE,
        sqlite3.SQLITE_IOERR_WRITE,
    ):
        return True
    is_said = not isinstance(error, PlusMinusError) and any(words in str(error).lower() for words in NO_ROOM_WORDS)
    return is_said or getattr(error, "errno", None) in NO_ROOM
