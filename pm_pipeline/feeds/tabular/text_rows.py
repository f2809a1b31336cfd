"""Lines of separated text as rows of cells. A quote that is never closed, or a cell too many, costs no other line."""

import csv
from collections.abc import Iterator
from itertools import islice, zip_longest

import polars as pl

LINE, IS_UNCLOSED = "line", "is_unclosed"
PLAIN_AT_ONCE, QUOTED_AT_ONCE = 200_000, 2000  # rows


def split_rows(text: str, separator: str, width: int, kept: list[int]) -> pl.DataFrame:
    """Below the first line: the `kept` columns, one more for anything beyond the `width`, and `IS_UNCLOSED`."""
    lines = pl.Series("text", [text]).str.split("\n").explode(empty_as_null=False)[1:]
    numbered, has_quote = lines.to_frame().with_row_index(LINE), lines.str.contains('"', literal=True)
    names = [str(index) for index in [*kept, width]]
    schema = {LINE: pl.UInt32, **dict.fromkeys(names, pl.String), IS_UNCLOSED: pl.Boolean}
    frames, continuations = [pl.DataFrame(schema=schema)], set[int]()
    quoted = _quoted_rows(lines, dict(numbered.filter(has_quote).iter_rows()), separator, continuations)
    while batch := list(islice(quoted, QUOTED_AT_ONCE)):
        numbers, rows, is_unclosed = zip(*batch, strict=True)
        columns = list(
            zip_longest(range(width + 1), *([*row[:width], "".join(row[width:])][: len(row)] for row in rows))
        )
        frames.append(
            pl.DataFrame([numbers, *(columns[int(name)][1:] for name in names), is_unclosed], schema, orient="col")
        )
    plain = numbered.filter(~has_quote & ~pl.col(LINE).is_in(list(continuations)))
    cells = pl.col("text").str.splitn(separator, width + 1).struct.rename_fields([str(at) for at in range(width + 1)])
    for part in plain.iter_slices(PLAIN_AT_ONCE):
        found = part.with_columns(cells).unnest("text").select(LINE, *names, pl.lit(False).alias(IS_UNCLOSED))
        frames.append(found.with_columns(pl.col(names[-1]).str.replace_all(separator, "", literal=True)))
    return (pl.concat(frames).sort(LINE) if has_quote.any() else pl.concat(frames)).drop(LINE)


def _quoted_rows(
    lines: pl.Series, quoted: dict[int, str], separator: str, continuations: set[int]
) -> Iterator[tuple[int, list[str], bool]]:
    """Each row that begins on a `quoted` line: its number, its cells, and whether it has a quote that is not closed.

    Such a quote would swallow the rows below, so its own is split as if it had none. A cell's further lines are added
    to the `continuations`.
    """
    for first, line in quoted.items():
        if first not in continuations:
            onward = ((quoted.get(at) or lines[at]) + "\n" for at in range(first, len(lines)))
            reader = csv.reader(onward, delimiter=separator, strict=True)
            try:
                yield first, next(reader), False
                continuations.update(range(first + 1, first + reader.line_num))
            except csv.Error:
                yield first, line.replace('"', "").split(separator), True
