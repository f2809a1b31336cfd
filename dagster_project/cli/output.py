"""Printing. Tables go to standard output; with --format csv or json, everything else goes to standard error."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dagster_project.cli.options import Format
from pm_pipeline.queries.export import as_csv_cells
from pm_pipeline.queries.wording import euros

CONTROL_CHARACTERS = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
PIPE_WIDTH = 400
HEADINGS = {"rank": "#", "position": "pos", "comparison_group": "group", "value_eur": "value"}
HEADINGS |= {"usual_value_eur": "usual", "verdict": "price", "p_upgrade": "upgrade", "p_start": "starts"}
WRITTEN: dict[str, Callable[[float], str]] = dict.fromkeys(["value_eur", "usual_value_eur"], euros)
WRITTEN |= dict.fromkeys(["p_upgrade", "p_start", "p_a_is_better"], "{:.0%}".format)
SECONDS_BETWEEN_LINES = 5


def plain(value: object) -> Text:
    """A name is never markup, and never a command to the terminal."""
    return Text(CONTROL_CHARACTERS.sub("\ufffd", str(value)))


def tell(message: str) -> None:
    Console(stderr=True).print(plain(message), soft_wrap=True)


def say(message: str, form: Format = "table") -> None:
    Console(stderr=form != "table").print(plain(message), soft_wrap=True)


def width() -> int:
    return Console().width if sys.stdout.isatty() else PIPE_WIDTH


def show(frame: pl.DataFrame, form: Format, columns: Sequence[str] = (), digits: int = 3) -> None:
    """A table for people has only `columns`, and of those only the ones that hold something."""
    if form == "csv":
        sys.stdout.write(CONTROL_CHARACTERS.sub("\ufffd", as_csv_cells(frame).write_csv()))
    elif form == "json":
        print(CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", frame.write_json()))
    elif frame.height:
        names = [name for name in columns or frame.columns if frame[name].count()]
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for name in names:
            is_number = frame[name].dtype.is_numeric()
            table.add_column(
                plain(HEADINGS.get(name, name.replace("_", " "))),
                justify="right" if is_number else "left",
                overflow="fold",
            )
        for row in frame.select(names).iter_rows():
            table.add_row(*(_cell(name, value, digits) for name, value in zip(names, row, strict=True)))
        Console(width=width()).print(table)


def _cell(column: str, value: Any, digits: int) -> Text:
    if column in WRITTEN and value is not None:
        return plain(WRITTEN[column](value))
    return plain("" if value is None else f"{value:z.{digits}f}" if isinstance(value, float) else value)


@contextmanager
def showing_progress() -> Iterator[None]:
    """A spinner in a terminal; elsewhere, a line every few seconds."""
    console, started, last_line = Console(stderr=True), time.monotonic(), [0.0]

    class Spinner(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            seconds = time.monotonic() - started
            message = plain(f"[{seconds:4.0f} s] {record.getMessage()}")
            status.update(message)
            if not console.is_terminal and seconds - last_line[0] >= SECONDS_BETWEEN_LINES:
                last_line[0] = seconds
                console.print(message, soft_wrap=True)

    logger, handler = logging.getLogger("plusminus"), Spinner()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with console.status("Starting") as status:
            yield
    finally:
        logger.removeHandler(handler)
