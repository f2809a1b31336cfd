"""Finding a table as people save it: in CSV, Excel or Parquet, and under any title."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

import fastexcel
import polars as pl
from xlsxwriter.utility import xl_cell_to_rowcol

from pm_pipeline.feeds.source import MAX_FILE_BYTES, READ_ERRORS, WORKBOOK_SUFFIXES, SourceFile, decode
from pm_pipeline.feeds.tabular.sheet import ROW, WHOLE_ROW, Sheet, column_key, sheet_from_frame, sheet_under_header
from pm_pipeline.feeds.tabular.text_rows import IS_UNCLOSED, split_rows

SEPARATORS = (",", ";", "\t", "|")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".parquet")
MAX_ROWS_ABOVE_HEADER = 30
MAX_COLUMNS = 1000
MAX_SHEET_CELLS = 50_000_000
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]{0,99}?\br="([A-Z]{1,3})(\d{1,7})"[^<>/]{0,99}>\s*<(?!/)')


def _headers_in(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each way to read one of the first lines as a header: its line number, separator and column keys."""
    for number, line in enumerate(islice(io.StringIO(text[:200_000], newline=None), MAX_ROWS_ABOVE_HEADER)):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:100_000].replace("\0", "")], delimiter=separator), [])
            yield number, separator, [column_key(cell) for cell in cells]


@lru_cache(maxsize=1)  # every provider asks about the same file
def _header_sets(head: str) -> list[set[str]]:
    return [set(header) for _, _, header in _headers_in(head)]


def header_candidates(file: SourceFile, head: str, known_columns: Iterable[str]) -> list[set[str]]:
    """The column keys of each row that might be the file's header, to recognise the file by."""
    suffix = file.location.suffix.lower()
    if suffix in TEXT_SUFFIXES:
        return _header_sets(head)
    if suffix in TABLE_SUFFIXES:
        return [set(sheet.cells.columns) for sheet in read_sheets(file, known_columns).values()]
    return []


def read_sheets(
    file: SourceFile, known_columns: Iterable[str], is_ragged: bool = False, only_known: bool = False
) -> dict[str, Sheet]:
    """Each sheet of a file, by name. The header is the first row with the most of `known_columns`.

    A row with more cells than the header has usually slipped, and is a flaw unless the format `is_ragged`.
    With `only_known`, a text file's other columns may be left out.
    """
    known = set(map(column_key, known_columns))
    suffix = file.location.suffix.lower()
    try:
        if suffix in WORKBOOK_SUFFIXES:
            return dict(_read_workbook(file, known))
        if suffix == ".parquet":
            return {"": sheet_from_frame(str(file), _read_parquet(file))}
        return {"": _read_text(file, known, is_ragged, only_known)}
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise file.error(f"line {line} is not in the same text encoding as the rest: save the file as UTF-8") from None
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, fastexcel.FastExcelError, *READ_ERRORS) as error:
        cause = str(error).partition("\n")[0][:200] or "it is cut short"
        raise file.error(f"cannot be read as a table ({cause})") from None


def _read_parquet(file: SourceFile) -> pl.DataFrame:
    scan = pl.scan_parquet(io.BytesIO(file.read()))
    if scan.select(pl.len()).collect().item() * len(scan.collect_schema()) > MAX_FILE_BYTES // 4:
        raise file.error(f"holds more than the limit of {MAX_FILE_BYTES // 4:,} cells")
    return scan.collect()


def _read_text(file: SourceFile, known: set[str], is_ragged: bool, only_known: bool) -> Sheet:
    text = decode(file.read()).replace("\r\n", "\n").replace("\r", "\n")
    best = max(_headers_in(text), key=lambda header: len(known & set(header[2])), default=None)
    if best is None or not known & set(best[2]):
        raise file.error(f"has no header row in its first {MAX_ROWS_ABOVE_HEADER} lines")
    number, separator, header = best
    if len(header) > MAX_COLUMNS:
        raise file.error(f"has more than the limit of {MAX_COLUMNS} columns")
    body = text.split("\n", number)[-1]
    if ' "' in body:  # a space between a separator and a quote would make the quote part of the cell
        body = re.sub(f'{re.escape(separator)} +"(?=[^"{re.escape(separator)}\n])', f'{separator}"', body)
    kept = [index for index, key in enumerate(header) if key in known or not only_known]
    cells = split_rows(body, separator, len(header), kept)
    is_unclosed = cells.drop_in_place(IS_UNCLOSED)
    sheet = sheet_under_header(str(file), [*(header[index] for index in kept), "#overflow"], cells, number + 2)
    sheet.doubt(is_unclosed.gather(sheet.cells[ROW] - number - 2), WHOLE_ROW, "has a quote that is not closed")
    sheet.doubt(
        sheet.cells["#overflow"].is_not_null() & (not is_ragged),
        WHOLE_ROW,
        f"has more cells than the header: put quotes around any cell that holds {separator!r}",
    )
    return sheet


def _read_workbook(file: SourceFile, known: set[str]) -> Iterator[tuple[str, Sheet]]:
    content = file.read()
    if zipfile.is_zipfile(io.BytesIO(content)):
        _check_workbook_size(file, content)
    workbook = fastexcel.read_excel(content)
    for name in workbook.sheet_names:
        cells = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
        rows = [[column_key(cell or "") for cell in row] for row in cells.head(MAX_ROWS_ABOVE_HEADER).rows()]
        number = max(range(len(rows)), key=lambda index: len(known & set(rows[index])), default=None)
        if number is not None and known & set(rows[number]):
            yield name, sheet_under_header(f"{file}, sheet {name}", rows[number], cells[number + 1 :], number + 2)


def _check_workbook_size(file: SourceFile, content: bytes) -> None:
    """The reader lays out every cell up to the last filled one, and would end the process if memory ran out."""
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        if sum(part.file_size for part in parts.infolist()) > MAX_FILE_BYTES:
            raise file.error(f"unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MiB")
        for name in parts.namelist():
            columns, last_row = {b"A"}, 1
            for cell in FILLED_CELL.finditer(parts.read(name)):
                columns.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            last_column = max(columns, key=lambda letters: (len(letters), letters)).decode()
            if last_row * (xl_cell_to_rowcol(f"{last_column}1")[1] + 1) > MAX_SHEET_CELLS:
                raise file.error(
                    f"has a sheet that reaches column {last_column} and row {last_row:,}, "
                    f"past the limit of {MAX_SHEET_CELLS:,} cells: clear any stray cell there"
                )
