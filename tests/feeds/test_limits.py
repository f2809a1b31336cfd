"""Stated limits, and files that try to reach outside the home."""

import gzip
import random
import zipfile

import polars as pl
import pytest
import xlsxwriter

from pm_pipeline.feeds import source
from tests.support import formats
from tests.support.formats import write_files
from tests.support.homes import read_folder, refresh, with_tables


def errors_of(files, tmp_path):
    return " ".join(read_folder(write_files(files, tmp_path / "in"), tmp_path / "home")[0].errors)


def test_a_file_past_the_size_limit_is_refused_before_it_is_read(tmp_path):
    folder = write_files(formats.tables(), tmp_path / "in")
    with (folder / "shots.csv").open("ab") as file:
        file.truncate(source.MAX_FILE_BYTES + 1)
    assert "larger than the limit" in errors_of({}, tmp_path)


def test_unpacking_stops_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 100_000)
    files = formats.tables()
    files["shots.csv.gz"] = gzip.compress((files.pop("shots.csv") + "\n" * 10_000_000).encode())
    assert "larger than the limit" in errors_of(files, tmp_path)


def test_a_stray_cell_in_a_sheets_far_corner_is_refused_and_mere_formatting_is_not(tmp_path):
    def errors_with(corner):
        folder = write_files(formats.tables(), tmp_path / "in")
        with xlsxwriter.Workbook(folder / "players.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_row(0, 0, ["player_id", "birth_date"])
            sheet.write("XFD1048576", corner, workbook.add_format({"bold": True}))
        return errors_of({}, tmp_path)

    assert errors_with(None) == ""
    assert "column XFD and row 1,048,576" in errors_with("x")


@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_workbook_is_named(seed, tmp_path):
    file, rng = write_files(formats.tables(), tmp_path / "in") / "players.xlsx", random.Random(seed)
    pl.DataFrame({"player_id": range(2000)}).write_excel(file)
    with zipfile.ZipFile(file) as parts, file.open("r+b") as content:
        content.seek(parts.getinfo("xl/worksheets/sheet1.xml").header_offset + rng.randrange(60, 100))
        content.write(rng.randbytes(50))
    assert "players.xlsx: cannot be read" in errors_of({}, tmp_path)


def test_archives_may_not_nest_without_end(tmp_path):
    content = b"match_id"
    for _ in range(source.MAX_ARCHIVE_DEPTH + 1):
        content = gzip.compress(content)
    assert "nested more than 3 deep" in errors_of({"matches.csv.gz": content}, tmp_path)


def test_deeply_nested_json_is_refused(tmp_path):
    files = formats.statsbomb()
    files["events/7.json"] = '[{"possession_team": ' + "[" * 100_000
    assert "nested too deeply" in errors_of(files, tmp_path)


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    files = formats.opta()
    declaration = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    files["b.xml"] = declaration + files["b.xml"].replace("Müller", "&e;")
    assert "declares XML entities" in errors_of(files, tmp_path)


def test_a_file_that_nothing_recognises_is_listed_and_is_no_error(tmp_path):
    files = formats.tables() | {"holiday.csv": "day,place\n1,Rome\n"}
    catalogue, _ = read_folder(write_files(files, tmp_path / "in"), tmp_path / "home")
    assert len([message for level, _, message in catalogue.problems if level == "unrecognised"]) == 1
    assert catalogue.errors == []


def test_no_name_in_an_archive_leads_outside_the_home(tmp_path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "in" / "data.zip", "w") as archive:
        for name, text in formats.tables().items():
            archive.writestr(f"../../{name}", text)
    _, frames = read_folder(tmp_path / "in", tmp_path / "home")
    assert frames["matches"].height == 1
    assert {path.name for path in tmp_path.iterdir()} == {"in", "home"}
    assert not list(tmp_path.parent.glob("*.csv"))


@pytest.mark.parametrize("league", ["../../../outside", "'; DROP TABLE x; --"])
def test_no_league_name_leads_outside_the_home(league, small_tables, tmp_path):
    tables = small_tables | {"matches": small_tables["matches"].head(6).with_columns(league=pl.lit(league))}
    run = refresh(with_tables(tmp_path / "a" / "home", tables))
    assert run.catalogue.partitions == [f"{league}/2016-17"]
    assert {each.path.parents[2] for each in run.results.values() if each.path} == {run.home.store / "assets"}
    assert [path.name for path in [*tmp_path.iterdir(), *(tmp_path / "a").iterdir()]] == ["a", "home"]
