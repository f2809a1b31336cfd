"""Frames in DuckDB files."""

import glob
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import resources
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import duckdb
import polars as pl
import pyarrow as pa

from pm_pipeline.parallel import in_threads
from pm_pipeline.store.recent import RECENT
from pm_pipeline.table import Frames, Pieces, Table, pieces_of

T = TypeVar("T")
Config = dict[str, str | bool | int | float | list[str]]

OFFLINE: Config = {"autoinstall_known_extensions": False}
READING = OFFLINE | {"temp_directory": ""}  # or DuckDB could spill into the working directory
SMALL_BLOCKS, LARGE_BLOCKS = 16_384, 262_144  # large ones would make every league-season's file 2 MB
SHORT_ROWS = 100_000
ROWS_AT_ONCE = 500_000  # of a long table: with fewer, DuckDB writes more slowly
FILES_AT_ONCE = 48  # a query keeps all its files open, and macOS allows a process 256


def sql(name: str) -> str:
    """The statement in `sql/<name>.sql`."""
    return resources.files("pm_pipeline.sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def as_arrow(frame: pl.DataFrame) -> pa.Table:
    """Without the copy of all its text that older Arrow types would need."""
    return frame.to_arrow(compat_level=pl.CompatLevel.newest())


@contextmanager
def new_database(
    path: Path, block_size: int | None = None, like: Path | None = None
) -> Iterator[duckdb.DuckDBPyConnection]:
    """Empty, or a copy of the one that it is `like`.

    Those with a `block_size` share one DuckDB, which takes longer to start than most take to write.
    """
    if "?" in str(path):  # DuckDB takes the rest for a URL's query, and would look for its log in another folder
        with TemporaryDirectory() as folder:
            with new_database(Path(folder) / "new", block_size, like) as database:
                yield database
            shutil.copyfile(Path(folder) / "new", path)
        return
    if like:
        shutil.copyfile(like, path)
    with _attached(path, block_size) if block_size else duckdb.connect(path, config=OFFLINE) as database:
        yield database
        database.execute("CHECKPOINT")  # closing would do it too, but says nothing if the disk is full


@contextmanager
def _attached(path: Path, block_size: int) -> Iterator[duckdb.DuckDBPyConnection]:
    file, name = duckdb.ConstantExpression(str(path)), f"new_{uuid.uuid4().hex}"
    with _writer().cursor() as database:
        try:
            options = f"TYPE duckdb, BLOCK_SIZE {block_size}, RECOVERY_MODE no_wal_writes"  # a draft needs no log
            database.execute(f"ATTACH {file} AS {name} ({options}); USE {name}")
            yield database
            database.execute(f"USE memory; DETACH {name}")
        except BaseException:
            _writer.cache_clear()  # a failed write can leave it unusable, and the file open
            raise


def write_tables(tables: Sequence[Table], frames: Pieces, path: Path) -> None:
    first = frames[tables[0].name]
    is_short = isinstance(first, pl.DataFrame) and first.height < SHORT_ROWS
    with new_database(path, SMALL_BLOCKS if is_short else LARGE_BLOCKS) as database:
        database.begin()
        for table in tables:
            pieces = map(as_arrow, _in_large_pieces(map(table.conform, pieces_of(frames[table.name]))))
            database.from_arrow(next(pieces, None) or as_arrow(table.from_rows())).create(table.name)
            for piece in pieces:
                database.execute("COMMIT; CHECKPOINT; BEGIN")  # or all the rows would stay in memory
                database.from_arrow(piece).insert_into(table.name)
        database.commit()


def _in_large_pieces(pieces: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    for piece in pieces:
        held.append(piece)
        if sum(map(len, held)) >= ROWS_AT_ONCE:
            yield pl.concat(held)
            held = []
    if held:
        yield pl.concat(held)


def batches(files: Sequence[T]) -> list[Sequence[T]]:
    return [files[first : first + FILES_AT_ONCE] for first in range(0, len(files), FILES_AT_ONCE)]


def rows_in(paths: Sequence[Path], table: Table) -> str:
    """A query for a table's rows in one batch of files. With several threads, it shuffles a long table."""
    files = ", ".join(str(duckdb.ConstantExpression(glob.escape(str(path)))) for path in paths)
    return f"FROM read_duckdb([{files}], table_name = '{table.name}', hive_partitioning = false)"


def read_tables(paths: Sequence[Path], tables: Sequence[Table]) -> Frames:
    def read(table: Table) -> tuple[str, pl.DataFrame]:
        return table.name, table.concat(_pieces(paths, table))

    return dict(in_threads(read, tables) if len(paths) > 1 else map(read, tables))


def read_each(batch: Sequence[Path], tables: Sequence[Table]) -> list[Frames]:
    """By file. One query for each table takes far less of the interpreter than one for each file would."""
    with _reader().cursor() as database:
        found = [database.sql(_part_of(batch, table, "file_index")).pl() for table in tables]
    each: list[Frames] = [{} for _ in batch]
    for table, rows in zip(tables, found, strict=True):
        starts, rows = rows["file_index"].to_numpy().searchsorted(range(len(batch) + 1)), table.conform(rows)
        for frames, (first, stop) in zip(each, pairwise(starts), strict=True):
            frames[table.name] = rows.slice(first, stop - first)
    return each


def _pieces(paths: Sequence[Path], table: Table) -> Iterator[pl.DataFrame]:
    kept = {path: frame for path in paths if (frame := RECENT.find(path, table.name)) is not None}
    for is_on_disk, together in groupby(paths, lambda path: path not in kept):
        if is_on_disk:
            with _reader().cursor() as database:
                yield from (database.sql(_part_of(batch, table)).pl() for batch in batches(list(together)))
        else:
            yield from (table.rows_of(kept[path]) for path in together)


def _part_of(paths: Sequence[Path], table: Table, *more: str) -> str:
    columns = ", ".join(f'"{name}"' for name in (*table.columns, *more))
    return f"SELECT {columns} {rows_in(paths, table)} WHERE {table.where}"


def glance(paths: Sequence[Path], table: Table, rows: int) -> Iterator[tuple[int, pl.DataFrame]]:
    """For each file, the table's length and its first rows."""
    if all(RECENT.find(path, table.name) is not None for path in paths):
        yield from ((frame.height, frame.head(rows)) for frame in _pieces(paths, table))
        return
    for batch in batches(paths):
        source = rows_in(batch, table)
        with _reader().cursor() as database:
            counts = dict(database.sql(f"SELECT file_index, count(*) {source} GROUP BY ALL").fetchall())
            heads = database.sql(f"SELECT file_index, * {source} WHERE rowid < {rows}").pl()
        for file in range(len(batch)):
            yield counts.get(file, 0), heads.filter(file_index=file).drop("file_index")


@cache
def _reader() -> duckdb.DuckDBPyConnection:
    """Shared, because starting DuckDB takes longer than reading a league-season. One thread keeps rows in order."""
    return duckdb.connect(config=READING | {"threads": 1})


@cache
def _writer() -> duckdb.DuckDBPyConnection:
    """It does without the kinds of compression that take longest to try."""
    return duckdb.connect(config=READING | {"threads": 1, "disabled_compression_methods": "alp,alprd,chimp,patas,zstd"})
