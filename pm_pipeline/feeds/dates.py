"""A column of dates, with day and month in the order that the whole column allows."""

import calendar
import datetime as dt
import re
from typing import Literal

import polars as pl

from pm_pipeline.feeds.cells import full_year
from pm_pipeline.feeds.sheet import BLANKS, Sheet
from pm_pipeline.table import DATE

Order = Literal["day", "month"]
EXCEL_EPOCH = dt.date(1899, 12, 30)
YEARS = range(1850, 2101)
MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
TIME_OF_DAY = re.compile(r"[T ,]+\d{1,2}:\d\d.*$|Z$")
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+", re.IGNORECASE)


def read_dates(sheet: Sheet, column: str, required: bool = False, assume: Order | None = None) -> pl.Series:
    """`assume` is the order that the format itself lays down, for a column that fits both."""
    cells = sheet.text(column, required)
    distinct = [cell for cell in cells.drop_nulls().unique() if cell.lower() not in BLANKS]
    orders: tuple[Order, Order] = ("day", "month")
    day_first, month_first = ([_or_none(cell, order) for cell in distinct] for order in orders)
    order = assume or "day"
    if day_first.count(None) != month_first.count(None):
        order = "day" if day_first.count(None) < month_first.count(None) else "month"
    elif assume is None and None not in day_first:
        unsure = [cell for cell, a, b in zip(distinct, day_first, month_first, strict=True) if a != b]
        sheet.refuse(
            cells.is_in(unsure),
            column,
            "could be day first or month first, and no other row settles it: write dates as 2024-01-31",
        )
    return sheet.parse(column, lambda cell: parse_date(cell, order), DATE, required)


def parse_date(cell: str, first: Order = "day") -> dt.date:
    date = _or_none(cell, first)
    if date is None:
        raise ValueError(f"is not a date, or is not {first} first like the other rows: write it as 2024-01-31")
    return date


def _or_none(cell: str, first: Order) -> dt.date | None:
    try:
        date = _parse(WEEKDAY.sub("", TIME_OF_DAY.sub("", cell[:60])), first)
    except (ValueError, KeyError, IndexError):
        return None
    return date if date.year in YEARS else None


def _parse(text: str, first: Order) -> dt.date:
    if found := re.fullmatch(r"(\d{5})([.,]\d+)?", text):
        return EXCEL_EPOCH + dt.timedelta(days=int(found[1]))
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return dt.date(int(found[1]), int(found[2]), int(found[3]))
    numbers = re.findall(r"\d+", text)
    if word := re.search(r"[a-z]{3,}", text.lower()):
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return dt.date(full_year(year), MONTHS[word[0][:3]], int(day))
    a, b, c = numbers
    if len(a) == 4:
        return dt.date(int(a), int(b), int(c[:4]))
    if len(c) not in (2, 4) or len(a) > 2 or len(b) > 2:
        raise ValueError(text)
    # Nobody writes month first with full stops.
    day, month = (a, b) if first == "day" or "." in text else (b, a)
    return dt.date(full_year(c), int(month), int(day))
