import datetime as dt

import polars as pl
import pytest

from tests.support.homes import checked, stints_of
from tests.support.matches import changed, match, reasons, together

THREE = together(*(match(number=number) for number in (1, 8, 15)))
LAST = pl.col("match_id") == "15"


@pytest.mark.parametrize("date", ["2042-03-15", "2025-03-15", "2023-03-15", "1924-03-15"])
def test_a_mistyped_year_rejects_its_match(date):
    assert reasons(stints_of(changed(THREE, "matches", LAST, date=date))) == {
        "15": f"its date, {date}, lies outside the season 2023-24"
    }


def dated(season, *dates):
    tables = together(*(match(number=number + 1) for number in range(len(dates))))
    return tables | {"matches": tables["matches"].with_columns(season=pl.lit(season), date=pl.Series(dates))}


@pytest.mark.parametrize(
    "tables",
    [
        dated("2019-20", "2019-08-24", "2020-03-08", "2020-08-02"),
        dated("2020", "2020-08-09", "2020-12-20", "2021-02-25"),
        dated("2023-24", "2023-06-27", "2023-07-25", "2024-06-01"),
    ],
)
def test_a_season_that_starts_early_or_runs_late_loads(tables):
    assert stints_of(tables)["matches"].height == 3


@pytest.mark.parametrize("dates", [("23-09-14", "24-02-10"), ("14-09-23", "10-02-24"), ("09/14/23", "02/10/24")])
def test_the_season_settles_two_digit_years(dates):
    assert stints_of(dated("2023-24", *dates))["matches"]["date"].to_list() == [
        dt.date(2023, 9, 14),
        dt.date(2024, 2, 10),
    ]


@pytest.mark.parametrize(
    "cells",
    [
        {"date": "TBC", "home_goals": None, "away_goals": None},
        {"home_goals": "P", "away_goals": "P"},
        {"home_team": None, "away_team": "TBD", "home_goals": None, "away_goals": None},
    ],
)
def test_a_fixture_that_is_not_settled_waits(cells):
    frames = stints_of(changed(THREE, "matches", LAST, **cells))
    assert [frames[name].height for name in ("matches", "waiting_matches", "rejected_matches")] == [2, 1, 0]


def test_a_day_on_which_both_clubs_play_others_rejects_the_match(small_tables):
    matches = small_tables["matches"]
    moved = matches.row(10, named=True)
    tables = changed(small_tables, "matches", pl.col("match_id") == moved["match_id"], date=str(matches["date"][0]))
    assert reasons(checked(stints_of(tables))) == {
        moved["match_id"]: f"both clubs play other matches on {matches['date'][0]}"
    }


def test_whole_match_days_under_the_wrong_year_are_rejected(small_tables):
    is_moved = pl.int_range(pl.len()).is_between(6, 11)
    tables = changed(
        small_tables, "matches", is_moved, date=(pl.col("date").str.to_date() + dt.timedelta(365)).cast(str)
    )
    assert len(reasons(stints_of(tables))) == 6


@pytest.mark.parametrize("cells", [{"league": "#N/A"}, {"home_goals": "#REF!", "away_goals": "#REF!"}])
def test_a_spreadsheets_error_rejects_its_match(cells):
    assert "is a spreadsheet's error" in reasons(stints_of(changed(THREE, "matches", LAST, **cells)))["15"]
