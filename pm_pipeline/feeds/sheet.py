"""A table of text cells, whose errors name the row and column as a user sees them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from pm_pipeline.errors import FeedError

BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "-", "\\n")
ROW = "#row"


def column_key(header: str) -> str:
    """`Match ID`, `match-id` and `matchId` are all `matchid`."""
    return re.sub(r"[\s_\-\"'.\ufeff]", "", unicodedata.normalize("NFKC", header).lower())


@dataclass(frozen=True)
class Sheet:
    """Cells as trimmed text or NULL, under `column_key` names, with the row number that a user would see."""

    origin: str
    cells: pl.DataFrame

    def has(self, *columns: str) -> bool:
        return all(column_key(column) in self.cells.columns for column in columns)

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if not self.has(column)]:
            raise FeedError(f"{self.origin}: the header has no column {', '.join(map(repr, missing))}")

    def first_of(self, *columns: str) -> str:
        return next((column for column in columns if self.has(column)), columns[0])

    def keep(self, rows: pl.Series) -> "Sheet":
        return Sheet(self.origin, self.cells.filter(rows))

    def text(self, column: str, required: bool = False) -> pl.Series:
        if required:
            self.require(column)
        if not self.has(column):
            return pl.Series(column, dtype=pl.String).extend_constant(None, self.cells.height)
        if column_key(column) + "#again" in self.cells.columns:
            raise FeedError(f"{self.origin}: the header names the column '{column}' twice")
        cells = self.cells[column_key(column)].alias(column)
        if required:
            self.refuse(cells.is_null(), column, "is empty")
        return cells

    def parse(self, column: str, parser: Callable[[str], Any], dtype: pl.DataType, required: bool = False) -> pl.Series:
        """Apply `parser` to each distinct cell. Its ValueError says what the cell should have been."""
        cells = self.text(column, required)
        parsed = {}
        for cell in cells.drop_nulls().unique(maintain_order=True):
            try:
                parsed[cell] = None if cell.lower() in BLANKS and not required else parser(cell)
            except ValueError as error:
                self.refuse(cells == cell, column, str(error))
        values = pl.Series(list(parsed.values()), dtype=dtype)
        return cells.replace_strict(pl.Series(list(parsed), dtype=pl.String), values, default=None).cast(dtype)

    def numbers(self, column: str, required: bool = False) -> pl.Series:
        """Small numbers, in which a comma can only be a decimal comma."""
        cells = self.text(column, required)
        values = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
        is_number = values.is_finite().fill_null(False)
        is_blank = cells.str.to_lowercase().is_in(BLANKS).fill_null(True) & (not required)
        self.refuse(~is_number & ~is_blank, column, "is not a number")
        return values.fill_nan(None)

    def refuse(self, rows: pl.Series, column: str, cause: str) -> None:
        """Raise for the first of `rows`, if there is any."""
        if rows.any():
            row = self.cells.filter(rows).row(0, named=True)
            cell = row.get(column_key(column))
            value = "" if cell is None else f" {cell[:60]!r}"
            raise FeedError(f"{self.origin}, row {row[ROW]}: {column}{value} {cause}")


def sheet_from_frame(origin: str, frame: pl.DataFrame) -> Sheet:
    flat = frame.select(~pl.selectors.nested()).fill_nan(None)
    return sheet_under_header(origin, [column_key(name) for name in flat.columns], flat, first_row=1)


def sheet_under_header(origin: str, header: Sequence[str], cells: pl.DataFrame, first_row: int) -> Sheet:
    named: dict[str, str] = {}
    for key, column in zip(header, cells.columns, strict=True):
        if key:
            named[key + "#again" if key in named else key] = column
    trimmed = cells.select(_trimmed(named)).with_row_index(ROW, offset=first_row)
    is_filled = pl.any_horizontal(pl.exclude(ROW).is_not_null())
    is_header_again = pl.all_horizontal(
        pl.selectors.by_name(key).as_expr().str.to_lowercase().str.replace_all(r"[\s_\-]", "") == key
        for key in list(named)[:3]
    )
    return Sheet(origin, trimmed.filter(is_filled & ~is_header_again.fill_null(False)))


def _trimmed(named: Mapping[str, str]) -> Iterator[pl.Expr]:
    for key, column in named.items():
        text = pl.selectors.by_name(column).as_expr().cast(pl.String).str.strip_chars()
        yield pl.when(text != "").then(text).alias(key)
