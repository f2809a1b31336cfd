"""A column of dates, with day, month and year in the order that the whole column allows."""

import calendar
import datetime as dt
import re
from functools import lru_cache
from typing import Literal

import polars as pl

from pm_pipeline.feeds.tabular.cells import full_year, usual_span
from pm_pipeline.feeds.tabular.sheet import Sheet
from pm_pipeline.table import DATE

Order = Literal["day", "month", "year"]
ORDERS: tuple[Order, ...] = ("day", "month", "year")
AMBIGUOUS = "could be day first or month first, and no other row settles it: write dates as 2024-01-31"
EXCEL_EPOCH = dt.date(1899, 12, 30)
YEARS = range(1850, 2101)
MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
TIME_OF_DAY = re.compile(r"[T ,]+\d{1,2}:\d\d.*$|Z$")
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+", re.IGNORECASE)


def read_dates(
    sheet: Sheet, column: str, required: bool = False, assume: Order | None = None, seasons: pl.Series | None = None
) -> pl.Series:
    """The order is the one that makes most cells dates, and then puts most of them in their rows' `seasons`.

    `assume` is the order that the format itself lays down, for a column that fits several.
    """
    cells = sheet.text(column, required)
    if not cells.count():
        return sheet.parse(column, parse_date, DATE)
    rows = pl.DataFrame({"cell": cells, "season": seasons}).drop_nulls("cell").unique().rows()
    readings = {order: [_or_none(cell, order) for cell, _ in rows] for order in ORDERS}

    def merit(order: Order) -> tuple[int, int, bool]:
        dated = [(date, season) for date, (_, season) in zip(readings[order], rows, strict=True) if date]
        in_season = sum(
            first <= date <= last for date, season in dated if season for first, last in [usual_span(season)]
        )
        return len(dated), in_season, order == assume or (assume is None and order != "year")

    order, rival, _ = sorted(ORDERS, key=merit, reverse=True)
    pairs = zip(rows, readings[order], readings[rival], strict=True)
    unsure = {cell for (cell, _), a, b in pairs if a != b} if merit(order) == merit(rival) else set()
    if 2 * len(unsure) >= len(rows):
        sheet.refuse(cells.is_in(unsure), column, AMBIGUOUS)

    def parse(cell: str) -> dt.date:
        if cell in unsure:
            raise ValueError(AMBIGUOUS)
        return parse_date(cell, order)

    return sheet.parse(column, parse, DATE, required)


def parse_date(cell: str, first: Order = "day") -> dt.date:
    date = _or_none(cell, first)
    if date is None:
        raise ValueError(f"is not a date, or is not {first} first like the other rows: write it as 2024-01-31")
    return date


@lru_cache(maxsize=65_536)
def _or_none(cell: str, first: Order) -> dt.date | None:
    try:
        date = _parse(WEEKDAY.sub("", TIME_OF_DAY.sub("", cell[:60])), first)
    except (ValueError, KeyError, IndexError, OverflowError):
        return None
    return date if date.year in YEARS else None


def _parse(text: str, first: Order) -> dt.date:
    if found := re.fullmatch(r"(\d{5})([.,]\d+)?", text):
        return EXCEL_EPOCH + dt.timedelta(days=int(found[1]))
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return dt.date(int(found[1]), int(found[2]), int(found[3]))
    numbers = re.findall(r"\d+", text)
    if word := re.search(r"[a-z]{3,}", text.lower()):
        day, year = reversed(numbers) if len(numbers[0]) == 4 or (first == "year" and len(numbers[-1]) < 4) else numbers
        return dt.date(full_year(year), MONTHS[word[0][:3]], int(day))
    a, b, c = numbers
    if len(a) == 4:
        return dt.date(int(a), int(b), int(c[:4]))
    if first == "year" and len(a) == 2 and len(c) <= 2:
        return dt.date(full_year(a), int(b), int(c))
    if len(c) not in (2, 4) or len(a) > 2 or len(b) > 2:
        raise ValueError(text)
    # Nobody writes month first with full stops.
    day, month = (a, b) if first != "month" or "." in text else (b, a)
    return dt.date(full_year(c), int(month), int(day))
