"""Plain tables as people save them."""

import csv
import datetime as dt
import gzip
import io
import random
import re
import zipfile

import polars as pl
import pytest
import xlsxwriter

from pm_pipeline.feeds.discovery.catalogue import REFERENCE
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.home import Home
from tests.support.formats import write_files
from tests.support.homes import read_folder, stints_of
from tests.support.script import plain_tables


def as_csv(rows, separator=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def csv_files(change=lambda rows: rows, **options):
    return {f"{name}.csv": as_csv(change(rows), **options) for name, rows in plain_tables().items()}


def respelled(spellings, **options):
    return csv_files(lambda rows: [[spellings.get(cell, cell) for cell in row] for row in rows], **options)


def workbook(sheets):
    """With numbers and dates as a spreadsheet would take them."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_numbers": True, "default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write(0, 0, "Our matches")
            for number, row in enumerate(rows, 2):
                typed = {
                    "true": True,
                    "false": False,
                    "2024-03-02": dt.date(2024, 3, 2),
                    "2024-03-23": dt.date(2024, 3, 23),
                }
                sheet.write_row(number, 0, [typed.get(cell, cell) for cell in row])
    return content.getvalue()


def parquet(rows):
    content = io.BytesIO()
    pl.read_csv(as_csv(rows), try_parse_dates=True, schema_overrides={"match_id": pl.String}).write_parquet(content)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


VARIANTS = {
    "semicolons and decimal commas": respelled({"0.9": "0,9", "0.45": "0,45"}, separator=";"),
    "tabs": csv_files(separator="\t"),
    "all quoted": csv_files(quoting=csv.QUOTE_ALL),
    "windows-1252": csv_files(encoding="cp1252"),
    "byte-order mark": csv_files(encoding="utf-8-sig"),
    "utf-16": csv_files(encoding="utf-16", separator="\t"),
    "header case and spaces": csv_files(
        lambda rows: [[f" {name.replace('_', ' ').title()} " for name in rows[0]], *rows[1:]]
    ),
    "title and empty rows": csv_files(lambda rows: [["Our season"], [], rows[0], [""] * 3, *rows[1:], [], [""] * 6]),
    "rows in any order": csv_files(lambda rows: [rows[0], *random.Random(0).sample(rows[1:], len(rows) - 1)]),
    "columns in any order, and extra ones": csv_files(lambda rows: [["note", *reversed(row)] for row in rows]),
    "yes and no": respelled({"true": "Yes", "false": "no"}),
    "1 and 0": respelled({"true": "1", "false": "0"}),
    "capitals": respelled({"home": "HOME", "goal": "Goal", "own_goal": "Own Goal", "true": "TRUE", "cup": "Cup"}),
    "minute marks": respelled({"45+2": "45+2'", "11": "11'", "61": "61’"}),
    "day first": respelled({"2024-03-02": "02/03/2024", "2024-03-23": "23/03/2024"}),
    "month first": respelled({"2024-03-02": "3/2/24", "2024-03-23": "3/23/24"}),
    "month names and times": respelled({"2024-03-02": "2 Mar 2024 15:00", "2024-03-23": "March 23, 2024"}),
    "season with a slash": respelled({"2023-24": "2023/2024"}),
    "ids that became floats": csv_files() | {"events.csv": respelled({"112": "112.0", "102": "102.0"})["events.csv"]},
    "ids that lost their zeros": csv_files() | {"events.csv": respelled({"007": "7"})["events.csv"]},
    "a workbook for each": csv_files()
    | {"shots.csv": None, "Shots.XLSX": workbook({"Sheet1": plain_tables()["shots"]})},
    "one workbook": {
        "season.xlsx": workbook({name: rows for name, rows in plain_tables().items() if name != "shots"}),
        "shots.csv": csv_files()["shots.csv"],
    },
    "parquet": {f"{name}.parquet": parquet(rows) for name, rows in plain_tables().items()},
    "gzip": {f"{name}.gz": gzip.compress(content) for name, content in csv_files().items()},
    "a zip in a zip": {
        "outer.zip": zipped({"inner.zip": zipped({f"deep/{name}": each for name, each in csv_files().items()})})
    },
    "pasted twice into each table": csv_files(lambda rows: rows + rows[1:]),
    "beside a fixture list": csv_files() | {"fixtures.csv": respelled({"2": ""})["matches.csv"]},
    "a row of totals": csv_files() | {"matches.csv": csv_files()["matches.csv"] + b"Total,,,,,,2,2,\n"},
    "delivered twice": {f"{folder}/{name}": each for name, each in csv_files().items() for folder in "ab"},
}


def read(files, folder):
    catalogue, frames = read_folder(
        write_files({name: each for name, each in files.items() if each}, folder / "in"), folder / "home"
    )
    return catalogue, {
        name: frame.drop(pl.selectors.ends_with("_file")) for name, frame in frames.items() if name != "waiting_matches"
    }


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return read(csv_files(), tmp_path_factory.mktemp("clean"))[1]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_what_the_clean_files_give(variant, clean, tmp_path):
    catalogue, frames = read(VARIANTS[variant], tmp_path)
    assert catalogue.errors == []
    assert clean["stints"].height == 5
    assert {name: frame.rows() for name, frame in frames.items()} == {
        name: frame.rows() for name, frame in clean.items()
    }


@pytest.mark.parametrize(
    ("spellings", "message"),
    [
        (
            {"2024-03-02": "02/03/2024", "2024-03-23": "04/05/2024"},
            "matches.csv, row 2: date '02/03/2024' could be day first",
        ),
        ({"0.9": "90"}, "shots.csv, row 2: x '90' is on another scale"),
        ({"2023-24": "last year"}, "is not a season"),
        ({"away": "visitors"}, "side 'visitors' is not one of home, away"),
        ({"starter": "begins"}, "lineups.csv: the header has no column 'starter'"),
    ],
)
def test_bad_input_gets_one_message_with_the_file_the_place_and_the_cause(spellings, message, tmp_path):
    catalogue, frames = read(respelled(spellings), tmp_path)
    (error,) = catalogue.errors
    assert message in error
    assert frames["matches"].is_empty()


@pytest.mark.parametrize(
    ("spellings", "reason"),
    [
        ({"61": "sixty"}, "minute 'sixty' is not a minute"),
        ({"109": "1.09E+15"}, "a spreadsheet has rounded"),
    ],
)
def test_a_bad_cell_rejects_its_match_with_the_place_and_the_cause(spellings, reason, tmp_path):
    catalogue, frames = read(respelled(spellings), tmp_path)
    assert (catalogue.errors, frames["matches"].height) == ([], 0)
    assert re.match(rf"row \d+: .*{reason}", frames["rejected_matches"]["reason"].item())


def test_other_events_are_skipped_and_counted(tmp_path):
    catalogue, _ = read(csv_files(), tmp_path)
    assert any("skipped 1 events of type 'treatment'" in message for _, _, message in catalogue.problems)


def test_conflicting_versions_are_reported_and_neither_counts(tmp_path):
    files = {f"a/{name}": each for name, each in csv_files().items()} | {
        f"b/{name}": each for name, each in respelled({"61": "62"}).items()
    }
    _, frames = read(files, tmp_path)
    assert frames["matches"].is_empty()
    assert "conflicting versions" in frames["rejected_matches"]["reason"].item()


@pytest.mark.parametrize("spelling", ["2017-18", "2017/18", "2017/2018", "2017–2018", "17/18", "2017 - 18"])
def test_season_spellings(spelling):
    assert cells.season(spelling) == "2017-18"


@pytest.mark.parametrize(
    ("written", "date", "season"),
    [("1920", "2019-09-20", "2019-20"), ("2021", "2020-09-20", "2020-21"), ("2021", "2021-09-20", "2021")],
)
def test_the_dates_say_whether_four_digits_are_a_year(written, date, season, tmp_path):
    _, frames = read(respelled({"2023-24": written, "2024-03-02": date, "2024-03-23": date}), tmp_path)
    assert frames["matches"]["season"].item() == season


def test_a_club_is_one_club_however_it_is_typed(small_tables):
    typed = pl.when(pl.int_range(pl.len()) % 9 == 0).then(pl.col("home_team").str.to_uppercase()).otherwise("home_team")
    retyped = small_tables | {"matches": small_tables["matches"].with_columns(typed)}
    assert stints_of(retyped)["matches"].equals(stints_of(small_tables)["matches"])


ODDS = [
    ["Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG", "B365H", "B365D", "B365A"],
    ["X0", "02/03/24", "Alpha", "Béta", "1", "0", "2.5", "3", "3"],
]


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ODDS, encoding="utf-8-sig"),
        as_csv([*ODDS, [""] * 12], encoding="cp1252"),
        as_csv([[cell.replace(".", ",") for cell in row] for row in [["Results"], *ODDS]], separator=";"),
    ],
)
def test_odds_dates_are_day_first_whatever_the_encoding_and_the_year(content, tmp_path):
    catalogue, _ = read({"X0.csv": content}, tmp_path)
    (feed,) = catalogue.read_parts(Home.locate(tmp_path / "home"), REFERENCE)
    assert feed.odds_rows.select("date", "away_team", "home_odds").rows() == [(dt.date(2024, 3, 2), "Béta", 2.5)]


def test_a_fifa_table_gives_its_edition_and_birth_dates(tmp_path):
    skills = [f"Goalkeeping {skill}" for skill in ("Diving", "Handling", "Kicking", "Positioning", "Reflexes")]
    rows = [
        ["sofifa_id", "Short Name", "Long Name", "DOB", *skills],
        ["5.0", "S. Keeper", "Simulated Keeper", "27.03.1986", *"12345"],
    ]
    catalogue, _ = read({"players_18.csv": as_csv(rows, separator=";")}, tmp_path)
    (feed,) = catalogue.read_parts(Home.locate(tmp_path / "home"), REFERENCE)
    assert feed.fifa_rows.select("fifa_id", "edition", "birth_date", "reflexes").rows() == [
        ("fifa:5", 18, dt.date(1986, 3, 27), 5)
    ]
