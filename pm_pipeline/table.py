"""One declaration of a table drives its frames, its SQL comments, Dagster's schema and the docs."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

TEXT, INT, FLOAT, BOOL, DATE = pl.String(), pl.Int32(), pl.Float64(), pl.Boolean(), pl.Date()

Column = tuple[pl.DataType, str]
Frames = dict[str, pl.DataFrame]
Pieces = Mapping[str, pl.DataFrame | Iterable[pl.DataFrame]]  # a long table can come a piece at a time


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: Mapping[str, Column]
    where: str = "true"

    @cached_property
    def schema(self) -> pl.Schema:
        return pl.Schema({name: dtype for name, (dtype, _) in self.columns.items()})

    def part(self, *columns: str, where: str = "true") -> "Table":
        """To read only these columns, or all, of the rows that meet an SQL condition."""
        return replace(self, columns={name: self.columns[name] for name in columns or self.columns}, where=where)

    def rows_of(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Those that meet the condition of a `part`."""
        return frame if self.where == "true" else frame.filter(pl.sql_expr(self.where))

    def from_rows(self, rows: Iterable[Mapping[str, Any]] = ()) -> pl.DataFrame:
        """A row may leave a column out, which is then NULL, but may not have one that is undeclared."""
        if not (rows := list(rows)):
            return self._empty.clone()
        if undeclared := set().union(*rows).difference(self.columns):
            raise pl.exceptions.ColumnNotFoundError(f"{self.name} has no column {min(undeclared)!r}")
        return pl.DataFrame(rows, schema=self.schema)

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The declared columns, in order and in type. It raises if one is missing: see `nulls`."""
        if frame.columns == self._empty.columns and frame.dtypes == self._dtypes:
            return frame
        return frame.select(self._casts)

    def gather(self, frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
        """As `concat`, for frames that each know only some of the columns."""
        return self.concat(frame.with_columns(nulls(*self.columns.keys() - frame.columns)) for frame in frames)

    def concat(self, frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
        return pl.concat([*map(self.conform, frames)] or [self.from_rows()], rechunk=True)

    @cached_property
    def _empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.schema)

    @cached_property
    def _dtypes(self) -> list[pl.DataType]:
        return self.schema.dtypes()

    @cached_property
    def _casts(self) -> list[pl.Expr]:
        return [pl.col(name).cast(dtype) for name, dtype in self.schema.items()]


def pieces_of(rows: pl.DataFrame | Iterable[pl.DataFrame]) -> Iterable[pl.DataFrame]:
    return [rows] if isinstance(rows, pl.DataFrame) else rows


def nulls(*columns: str) -> list[pl.Expr]:
    """For the columns of a table that some of its rows cannot know."""
    return [pl.lit(None).alias(name) for name in columns]


def digest(*parts: object) -> str:
    """A fingerprint of frames and plain values. The order of a frame's rows does not matter."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, pl.DataFrame):
            hasher.update(part.hash_rows(seed=0).sort().to_numpy().tobytes() if part.height else b"")
        else:
            hasher.update(repr(part).encode())
        hasher.update(b"\0")
    return hasher.hexdigest()[:20]
