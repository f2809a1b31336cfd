"""The days on which things are refitted. Each follows from the matches alone, never from today's date."""

import datetime as dt

import polars as pl

from pm_pipeline.feeds.schema import FEED
from pm_pipeline.settings import Settings
from pm_pipeline.stints.corpus import Corpus

ENOUGH_TO_STOP_EARLY = 1000
VINTAGE_GROWTH = 1.5
LONGEST_BACKTEST_DAYS = 400
REFIT_WEEKDAYS = (1, 4)  # Tuesday and Friday: before the midweek and the weekend matches


def month_starts(after: dt.date, until: dt.date) -> list[dt.date]:
    """Later than `after`, up to and including `until`."""
    months = range(after.year * 12 + after.month, until.year * 12 + until.month)
    return [dt.date(month // 12, month % 12 + 1, 1) for month in months]


def rating_day(known: Corpus, settings: Settings) -> dt.date | None:
    """None if no match lies in the window before it, so that there is nothing to rate."""
    if known.matches.is_empty():
        return None
    day = settings.rating_date or known.day_after
    return day if (day - known.day_after).days < settings.window_days else None


def training_cutoff(dates: pl.Series) -> dt.date:
    """The day before which the models learn: the start of the last match's quarter, if that leaves enough.

    A new match day then changes no model, and so no other league-season.
    """
    if dates.is_empty():
        return dt.date.min
    last = dates.sort()[-1]
    quarter = dt.date(last.year, (last.month - 1) // 3 * 3 + 1, 1)
    is_enough = (dates < quarter).sum() >= max(ENOUGH_TO_STOP_EARLY, len(dates) / 2)
    return quarter if is_enough else last + dt.timedelta(days=1)


def xg_training_set(corpus: Corpus) -> Corpus:
    """Each feed has its own cut-off, so that a new one is learned from at once."""
    is_training = pl.lit(False)
    for (feed,), matches in corpus.matches.filter(corpus.has_shots).group_by(FEED):
        is_training |= FEED.eq(feed) & (pl.col("date") < training_cutoff(matches["date"]))
    return corpus.only("placed_shots").where(is_training)


def vintage_dates(dates: pl.Series) -> list[dt.date]:
    """When history learns its models afresh: each 1 January or 1 July by which the matches have grown by half."""
    vintages, known = [dates[0]], 0.0
    for day in _half_years(dates):
        if (count := int((dates < day).sum())) >= VINTAGE_GROWTH * known:
            vintages.append(day)
            known = count
    return vintages


def default_backtest_start(dates: pl.Series) -> dt.date | None:
    """About the last season, with at least a third of the matches before it."""
    recent = (day for day in _half_years(dates) if (dates[-1] - day).days <= LONGEST_BACKTEST_DAYS)
    return next((day for day in recent if 3 * (dates < day).sum() >= len(dates)), None)


def refit_days(first: dt.date, until: dt.date) -> list[dt.date]:
    days = (first + dt.timedelta(days=offset) for offset in range((until - first).days))
    return [day for day in days if day == first or day.weekday() in REFIT_WEEKDAYS]


def _half_years(dates: pl.Series) -> list[dt.date]:
    return [day for day in month_starts(dates[0], dates[-1]) if day.month in (1, 7)]
