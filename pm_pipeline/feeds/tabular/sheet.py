"""A table of text cells, whose errors name the row and column as a user sees them."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import polars as pl

from pm_pipeline.errors import FeedError

BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "-", "\\n")
SPREADSHEET_ERRORS = ("#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!")
NOT_IN_A_KEY = re.compile(r"[\s_\-\"'.\ufeff]")
ROW = "#row"
WHOLE_ROW = "the row"
MOST_SLIPS, SHARE_OF_SLIPS = 2, 1 / 3
MOST_LISTED = 10


def is_widespread(faults: int, among: int) -> bool:
    """Too many to be slips: the file is written in a way that we do not know."""
    return faults > max(MOST_SLIPS, SHARE_OF_SLIPS * among)


@lru_cache(maxsize=4096)
def column_key(header: str) -> str:
    """`Match ID`, `match-id` and `matchId` are all `matchid`."""
    return NOT_IN_A_KEY.sub("", unicodedata.normalize("NFKC", header).lower())


@dataclass(frozen=True)
class Sheet:
    """Cells as trimmed text or NULL, under `column_key` names, with the row number that a user would see.

    A cell that cannot be read becomes NULL and joins the `flaws`. If many in a column cannot, the file is refused.
    """

    origin: str
    cells: pl.DataFrame
    flaws: list[pl.DataFrame] = field(default_factory=list)

    def has(self, *columns: str) -> bool:
        return all(column_key(column) in self.cells.columns for column in columns)

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if not self.has(column)]:
            raise FeedError(f"{self.origin}: the header has no column {', '.join(map(repr, missing))}")

    def first_of(self, *columns: str) -> str:
        return next((column for column in columns if self.has(column)), columns[0])

    def keep(self, rows: pl.Series) -> "Sheet":
        return Sheet(self.origin, self.cells.filter(rows), self.flaws)

    def text(self, column: str, required: bool = False) -> pl.Series:
        if required:
            self.require(column)
        if not self.has(column):
            return pl.Series(column, dtype=pl.String).clear(self.cells.height)
        if column_key(column) + "#again" in self.cells.columns:
            raise FeedError(f"{self.origin}: the header names the column '{column}' twice")
        cells = self.cells[column_key(column)].alias(column)
        if required and cells.has_nulls():
            self.doubt(cells.is_null(), column, "is empty")
        return cells

    def parse(self, column: str, parser: Callable[[str], Any], dtype: pl.DataType, required: bool = False) -> pl.Series:
        """Apply `parser` to each distinct cell. Its ValueError says what the cell should have been."""
        cells = self.text(column, required)
        if not cells.count():
            return pl.Series(column, dtype=dtype).clear(len(cells))
        parsed: dict[str, Any] = {}
        causes = {}
        for cell in cells.drop_nulls().unique().to_list():
            try:
                if cell.lower() in BLANKS and not required:
                    parsed[cell] = None
                elif cell.lower() in SPREADSHEET_ERRORS:
                    causes[cell] = "is a spreadsheet's error"
                else:
                    parsed[cell] = parser(cell)
            except ValueError as error:
                causes[cell] = str(error)
        if causes:
            cause = cells.replace_strict(causes, default=None)
            self.doubt(cause.is_not_null(), column, cause)
        elif dtype == pl.String and all(cell == value for cell, value in parsed.items()):
            return cells
        values = pl.Series(list(parsed.values()), dtype=dtype)
        return cells.replace_strict(pl.Series(list(parsed), dtype=pl.String), values, default=None).cast(dtype)

    def numbers(self, column: str, required: bool = False) -> pl.Series:
        """Small numbers, in which a comma can only be a decimal comma."""
        cells = self.text(column, required)
        values = cells.cast(pl.Float64, strict=False)
        if values.null_count() == cells.null_count() * (not required) and math.isfinite(values.sum()):
            return values
        values = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
        is_other = ~values.is_finite().fill_null(False)
        is_blank = cells.is_null() | (cells.str.to_lowercase().is_in(BLANKS) & (not required))
        self.doubt(is_other & ~is_blank, column, "is not a number")
        return values.set(is_other, None)

    def doubt(self, rows: pl.Series, column: str, cause: str | pl.Series) -> None:
        """Note the flaws of `rows`, unless they are too many to be slips."""
        if is_widespread(int(rows.sum()), self.cells.height):
            self.refuse(rows, column, cause)
        self.note(rows, column, cause)

    def note(self, rows: pl.Series, column: str, cause: str | pl.Series) -> None:
        if rows.any():
            self.flaws.append(self._described(rows, column, cause))

    def refuse(self, rows: pl.Series, column: str, cause: str | pl.Series) -> None:
        """Raise for the first of `rows`, if there is any."""
        if rows.any():
            raise FeedError(f"{self.origin}, {self._described(rows, column, cause)['flaw'][0]}")

    def first_flaws(self, apart_from: Sequence[str] = ()) -> pl.Series:
        """For each row, its first flaw in any other column, or NULL."""
        if not self.flaws:
            return pl.Series("flaw", dtype=pl.String).clear(self.cells.height)
        flaws = self._all_flaws().filter(~pl.col("column").is_in(apart_from)).unique(ROW, keep="first")
        return self.cells.select(ROW).join(flaws, on=ROW, how="left", maintain_order="left")["flaw"]

    def notes(self, outcome: str, *columns: str) -> list[str]:
        """A line for each of the first flaws in `columns`, or in any column."""
        if not self.flaws:
            return []
        flaws = self._all_flaws()
        found = (flaws.filter(pl.col("column").is_in(columns)) if columns else flaws)["flaw"]
        more = [f"{self.origin}: and {len(found) - MOST_LISTED:,} more such cells"] * (len(found) > MOST_LISTED)
        return [f"{self.origin}, {flaw}; {outcome}" for flaw in found[:MOST_LISTED]] + more

    def _all_flaws(self) -> pl.DataFrame:
        return pl.concat(self.flaws).unique(maintain_order=True).sort(ROW, maintain_order=True)

    def _described(self, rows: pl.Series, column: str, cause: str | pl.Series) -> pl.DataFrame:
        cell = self.text(column).str.head(60)
        quoted = (" '" + cell + "'").fill_null("")
        flaw = pl.format("row {}: {}{} {}", ROW, pl.lit(column), pl.lit(quoted), pl.lit(cause))
        return self.cells.select(ROW, column=pl.lit(column), flaw=flaw).filter(rows)


def sheet_from_frame(origin: str, frame: pl.DataFrame) -> Sheet:
    flat = frame.select(~pl.selectors.nested()).fill_nan(None)
    return sheet_under_header(origin, [column_key(name) for name in flat.columns], flat, first_row=1)


def sheet_under_header(origin: str, header: Sequence[str], cells: pl.DataFrame, first_row: int) -> Sheet:
    named: dict[str, str] = {}
    for key, column in zip(header, cells.columns, strict=True):
        if key:
            named[key + "#again" if key in named else key] = column
    texts = pl.DataFrame({key: cells[column] for key, column in named.items()})
    trimmed = texts.select(pl.all().cast(pl.String).str.strip_chars()).select(pl.when(pl.all() != "").then(pl.all()))
    trimmed = trimmed.with_row_index(ROW, offset=first_row)
    is_filled = pl.any_horizontal(pl.exclude(ROW).is_not_null())
    is_header_again = pl.all_horizontal(
        pl.selectors.by_name(key).as_expr().str.to_lowercase().str.replace_all(r"[\s_\-]", "") == key
        for key in list(named)[:3]
    )
    return Sheet(origin, trimmed.filter(is_filled & ~is_header_again.fill_null(False)))
