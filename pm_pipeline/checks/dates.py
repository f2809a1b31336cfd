"""Dates against their season."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from pm_pipeline.checks.findings import findings
from pm_pipeline.feeds.schema import REJECTED, REPAIRED, Feed, sides_of
from pm_pipeline.feeds.tabular.cells import usual_span
from pm_pipeline.feeds.tabular.dates import YEARS

LONGEST_PAUSE_DAYS = 45  # between the matches of a season that starts early or runs late
FEWEST_TO_RESUME = 4  # matches after a longer pause
EARLIEST_DAYS, LATEST_DAYS, QUALIFYING_DAYS = 60, 270, 4 * 365  # from the usual span
SEASON_DAYS = 330
MOST_CLASHES = 0.1
# The pandemic put off the end of every season that was under way, and some cup finals by a year.
LAST_DAYS_AFTER_2020 = {"2019-20": dt.date(2020, 9, 30), "2020": dt.date(2021, 3, 31)}
LAST_CUP_DAY_AFTER_2020 = dt.date(2021, 8, 31)
YOUNGEST, OLDEST = 12, 65


def outside_the_season(feed: Feed) -> pl.DataFrame:
    matches, strays = feed.listed_matches, []
    for (_, season, kind), group in matches.drop_nulls("date").group_by("league", "season", "kind"):
        days = list(_stray_days(group, str(season), str(kind)))
        strays.append(group.filter(pl.col("date").is_in(days)))
    reason = pl.format("its date, {}, lies outside the season {}", "date", "season")
    return findings(pl.concat([matches.clear(), *strays]), matches, REJECTED, reason)


def _stray_days(matches: pl.DataFrame, season: str, kind: str) -> Iterator[dt.date]:
    """Outside the usual span, a run of matches is believed if it joins on to the rest, or cannot be a slip."""
    days, (first, last) = sorted(matches["date"]), usual_span(season)
    if season in LAST_DAYS_AFTER_2020:
        last = LAST_DAYS_AFTER_2020[season] if kind == "league" else LAST_CUP_DAY_AFTER_2020
    is_year = "-" not in season  # which may be short for a season that begins or ends in it
    earliest = first - dt.timedelta(QUALIFYING_DAYS if kind == "international" else 200 if is_year else EARLIEST_DAYS)
    latest = last + dt.timedelta(2 * LATEST_DAYS if kind == "international" else LATEST_DAYS)
    possible = [day for day in days if earliest <= day <= latest and day.year in YEARS]
    yield from set(days).difference(possible)
    runs: list[list[dt.date]] = []
    for day in possible:
        if not runs or (day - runs[-1][-1]).days > LONGEST_PAUSE_DAYS:
            runs.append([])
        runs[-1].append(day)
    is_compact = len(runs) == 1 or bool(is_year and runs and (possible[-1] - possible[0]).days <= SEASON_DAYS)
    is_spread_out = kind == "international" and sum(first <= day <= last for day in days) < 0.8 * len(days)
    for run in runs:
        is_in_touch = run[0] <= last + dt.timedelta(31) and run[-1] >= first
        if is_in_touch or is_compact or is_spread_out:
            continue
        if len(run) < FEWEST_TO_RESUME or (kind != "international" and _fits_a_year_earlier(run, matches, last)):
            yield from run


def _fits_a_year_earlier(run: list[dt.date], matches: pl.DataFrame, last: dt.date) -> bool:
    """Match days under the wrong year leave a hole where they belong. In a season that resumed there is none."""
    if run[0] <= last:
        return False
    sides = sides_of(matches)
    moved = sides.filter(pl.col("date") >= run[0], pl.col("date") <= run[-1])
    moved = moved.select("team_id", meant=pl.col("date").dt.offset_by("-1y"))
    clashes = moved.join(sides, on="team_id").filter((pl.col("meant") - pl.col("date")).dt.total_days().abs() <= 1)
    return clashes.height < MOST_CLASHES * moved.height


def drop_impossible_birth_dates(feed: Feed) -> tuple[Feed, pl.DataFrame]:
    matches = feed.listed_matches
    years = [usual_span(season)[0].year for season in matches["season"].unique()] or [0]
    age = min(years) - pl.col("birth_date").dt.year()
    impossible = feed.people.filter(~age.is_between(YOUNGEST, OLDEST)).select("player_id", "birth_date")
    named = feed.lineups.join(impossible, on="player_id").sort("match_id").unique("player_id", keep="first")
    reason = pl.format("{} cannot have been born on {}, so their age is left unknown", "player_id", "birth_date")
    people = feed.people.with_columns(pl.when(age.is_between(YOUNGEST, OLDEST)).then("birth_date"))
    return replace(feed, people=people), findings(named, matches, REPAIRED, reason)
