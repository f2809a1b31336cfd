"""A table as people save it, from CSV, Excel or Parquet, found under any title and read as text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import fastexcel
import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.source import MAX_FILE_BYTES, WORKBOOK_SUFFIXES, SourceFile, decode

SEPARATORS = (",", ";", "\t", "|")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".parquet")
MAX_ROWS_ABOVE_HEADER = 30
MAX_COLUMNS = 1000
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


def _headers_in(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each way to read one of the first lines as a header: its line number, separator and column keys."""
    for number, line in enumerate(islice(io.StringIO(text[:200_000], newline=None), MAX_ROWS_ABOVE_HEADER)):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:100_000].replace("\0", "")], delimiter=separator), [])
            yield number, separator, [column_key(cell) for cell in cells]


def header_candidates(file: SourceFile, head: str, known_columns: Iterable[str]) -> list[set[str]]:
    """The column keys of each row that might be the file's header, to recognise the file by."""
    suffix = file.location.suffix.lower()
    if suffix in TEXT_SUFFIXES:
        return [set(header) for _, _, header in _headers_in(head)]
    if suffix in TABLE_SUFFIXES:
        return [set(sheet.cells.columns) for sheet in read_sheets(file, known_columns).values()]
    return []


def read_sheets(file: SourceFile, known_columns: Iterable[str], is_ragged: bool = False) -> dict[str, Sheet]:
    """Each sheet of a file, by name. The header is the first row with the most of `known_columns`.

    A row with more cells than the header has usually slipped, and is refused unless the format `is_ragged`.
    """
    known = set(map(column_key, known_columns))
    suffix = file.location.suffix.lower()
    try:
        if suffix in WORKBOOK_SUFFIXES:
            return dict(_read_workbook(file, known))
        if suffix == ".parquet":
            return {"": sheet_from_frame(str(file), _read_parquet(file))}
        return {"": _read_text(file, known, is_ragged)}
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
    ) as error:
        raise file.error(f"cannot be read as a table ({str(error).splitlines()[0][:200]})") from None


def sheet_from_frame(origin: str, frame: pl.DataFrame) -> Sheet:
    flat = frame.select(~pl.selectors.nested()).fill_nan(None)
    return _tidy(origin, [column_key(name) for name in flat.columns], flat, first_row=1)


def _read_parquet(file: SourceFile) -> pl.DataFrame:
    scan = pl.scan_parquet(io.BytesIO(file.read()))
    if scan.select(pl.len()).collect().item() * len(scan.collect_schema()) > MAX_FILE_BYTES // 4:
        raise file.error(f"holds more than the limit of {MAX_FILE_BYTES // 4:,} cells")
    return scan.collect()


def _read_text(file: SourceFile, known: set[str], is_ragged: bool) -> Sheet:
    text = decode(file.read()).replace("\r\n", "\n").replace("\r", "\n")
    best = max(_headers_in(text), key=lambda header: len(known & set(header[2])), default=None)
    if best is None or not known & set(best[2]):
        raise file.error(f"has no header row in its first {MAX_ROWS_ABOVE_HEADER} lines")
    number, separator, header = best
    if len(header) > MAX_COLUMNS:
        raise file.error(f"has more than the limit of {MAX_COLUMNS} columns")
    body = text.split("\n", number)[-1]
    if " " in body:  # a space between a separator and a quote would make the quote part of the cell
        body = re.sub(f'{re.escape(separator)} +"(?=[^"{re.escape(separator)}\n])', f'{separator}"', body)
    try:
        cells = _split_fast(body, separator, len(header) + 1)
    except pl.exceptions.PolarsError:  # a quote inside a cell, as in 45+2" or a nickname, is not strict CSV
        cells = _split_leniently(file, body, separator, len(header) + 1)
    sheet = _tidy(str(file), [*header, "#overflow"], cells[1:], first_row=number + 2)
    sheet.refuse(
        sheet.cells["#overflow"].is_not_null() & (not is_ragged),
        "the row",
        f"has more cells than the header: put quotes around any cell that holds {separator!r}",
    )
    return sheet


def _split_fast(body: str, separator: str, width: int) -> pl.DataFrame:
    columns = {str(index): pl.String for index in range(width)}
    padded = body.replace("\n", separator + "\n", 1) if "\n" in body else body + separator
    return pl.read_csv(
        padded.encode(), has_header=False, separator=separator, schema=columns, truncate_ragged_lines=True
    )


def _split_leniently(file: SourceFile, body: str, separator: str, width: int) -> pl.DataFrame:
    reader = csv.reader(io.StringIO(body), delimiter=separator, strict=True)
    try:
        rows = [(row + [""] * width)[:width] for row in reader]
    except csv.Error as error:
        raise file.error(f"has a quote that is not closed, near line {reader.line_num} ({error})") from None
    return pl.DataFrame(rows, schema={str(index): pl.String for index in range(width)}, orient="row")


def _read_workbook(file: SourceFile, known: set[str]) -> Iterator[tuple[str, Sheet]]:
    content = file.read()
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as parts:
            if sum(part.file_size for part in parts.infolist()) > MAX_FILE_BYTES:
                raise file.error(f"unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MiB")
    workbook = fastexcel.read_excel(content)
    for name in workbook.sheet_names:
        cells = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
        rows = [[column_key(cell or "") for cell in row] for row in cells.head(MAX_ROWS_ABOVE_HEADER).rows()]
        number = max(range(len(rows)), key=lambda index: len(known & set(rows[index])), default=None)
        if number is not None and known & set(rows[number]):
            yield name, _tidy(f"{file}, sheet {name}", rows[number], cells[number + 1 :], number + 2)


def _tidy(origin: str, header: Sequence[str], cells: pl.DataFrame, first_row: int) -> Sheet:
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
