"""What was read once stays in use when its files move, vanish or lose their end."""

import os
import shutil
from dataclasses import replace

import polars as pl
import pytest

from pm_pipeline.feeds.discovery.reading import OUR_FAULT
from pm_pipeline.feeds.discovery.scan import scan
from pm_pipeline.feeds.providers import PROVIDERS
from pm_pipeline.home import Home
from tests.support.homes import by_season, only, write_tables


@pytest.fixture(scope="module")
def season(small_tables):
    return by_season(small_tables)["2016-17"]


def scanned(tmp_path, tables, source="data"):
    home = Home.locate(tmp_path / "club" / "home").create()
    folder = (home.root / source).resolve()
    write_tables(tables, folder / "2016-17")
    home.remember("sources", [] if source == "landing" else [source])
    assert standing(home) == ("ok", 30)
    return home, folder / "2016-17"


def standing(home):
    """The one league-season's state, and how many matches it has."""
    catalogue = scan(home)
    if not catalogue.partitions:
        return None
    (key,) = catalogue.partitions
    return catalogue.states[key], len(
        {each for feed in catalogue.read_parts(home, key) for each in feed.lineups["match_id"]}
    )


@pytest.mark.parametrize("source", ["landing", "data", "../data"])
@pytest.mark.parametrize("is_seen_first", [True, False])
def test_a_renamed_home_keeps_its_last_good_data(source, is_seen_first, season, tmp_path):
    home, folder = scanned(tmp_path, season, source)
    (folder / "events.csv").write_bytes(b"\0")
    if is_seen_first:
        scan(home)
    (tmp_path / "club").rename(tmp_path / "renamed")
    assert standing(Home.locate(tmp_path / "renamed" / "home")) == ("stale", 30)


def test_a_moved_home_keeps_the_data_of_a_source_that_it_left_behind(season, tmp_path):
    home, _ = scanned(tmp_path, season, "../data")
    assert standing(Home.locate(home.root.rename(tmp_path / "home"))) == ("stale", 30)


@pytest.mark.parametrize("is_old_one_kept_a_while", [True, False])
def test_a_renamed_source_keeps_its_last_good_data(is_old_one_kept_a_while, season, tmp_path):
    home, folder = scanned(tmp_path, season)
    (folder / "events.csv").write_bytes(b"\0")
    scan(home)
    folder.parent.rename(home.root / "other")
    for sources in [["data", "other"]] * is_old_one_kept_a_while + [["other"]]:
        home.remember("sources", sources)
        assert standing(home) == ("stale", 30)
    write_tables(season, home.root / "other" / "2016-17")
    assert standing(home) == ("ok", 30)


def test_a_source_that_has_moved_does_not_compete_with_its_corrections(season, tmp_path):
    home, folder = scanned(tmp_path, season)
    folder.parent.rename(home.root / "other")
    home.remember("sources", ["data", "other"])
    assert standing(home) == ("ok", 30)
    write_tables(only(season, pl.int_range(pl.len()) > 1), home.root / "other" / "2016-17")
    assert (standing(home), scan(home).errors) == (("ok", 28), [])


def test_a_damaged_archive_is_followed_when_it_is_renamed(season, tmp_path):
    home, folder = scanned(tmp_path, season, "landing")
    archive = shutil.make_archive(folder, "zip", folder)
    shutil.rmtree(folder)
    scan(home)
    os.truncate(archive, 500)
    scan(home)
    shutil.move(archive, home.landing / "other.zip")
    assert standing(home) == ("stale", 30)


def test_an_emptied_source_is_stale_until_it_leaves_the_settings(season, tmp_path):
    home, folder = scanned(tmp_path, season)
    shutil.rmtree(folder)
    assert standing(home) == standing(home) == ("stale", 30)
    assert scan(home).errors[0].startswith(f"{folder.parent}: is empty")
    home.remember("sources", [])
    assert standing(home) is None


def test_an_emptied_landing_folder_withdraws_its_matches(season, tmp_path):
    home, folder = scanned(tmp_path, season, "landing")
    shutil.rmtree(folder)
    assert standing(home) is None


@pytest.mark.parametrize("name", ["matches", "lineups", "events", "shots", "players"])
@pytest.mark.parametrize("share", [0, 0.4, "rows", 0.9999])
def test_a_table_cut_short_is_stale_and_named(name, share, season, tmp_path):
    home, folder = scanned(tmp_path, season)
    path = folder / f"{name}.csv"
    good = path.read_bytes()
    path.write_bytes(b"".join(good.splitlines(True)[:-4]) if share == "rows" else good[: int((len(good) - 3) * share)])
    assert standing(home) == ("stale", 30)
    assert path.name in scan(home).errors[0]
    path.write_bytes(good)
    assert standing(home) == ("ok", 30)


@pytest.mark.parametrize("name", ["matches", "lineups", "events", "shots"])
def test_so_is_a_whole_file_that_has_lost_its_last_rows(name, season, tmp_path):
    home, folder = scanned(tmp_path, season)
    (folder / f"{name}.csv").unlink()
    season[name].head(season[name].height // 2).write_parquet(folder / f"{name}.parquet")
    assert standing(home) == ("stale", 30)
    assert f"{name}.parquet: is cut short" in scan(home).errors[0]


def test_rows_that_are_taken_out_on_purpose_are_no_cut(season, tmp_path):
    home, folder = scanned(tmp_path, season)
    fewer = only(season, pl.int_range(pl.len()) < 20)
    write_tables(fewer, folder)
    assert standing(home) == ("ok", 20)
    for shots in (fewer["shots"][:-1], fewer["shots"][:-1].filter(pl.int_range(pl.len()) != 200)):
        shots.write_csv(folder / "shots.csv")
        assert standing(home) == ("ok", 20)
    for shots in (pl.concat([fewer["shots"], fewer["shots"][:30]]), fewer["shots"]):
        shots.write_csv(folder / "shots.csv")
        assert standing(home) == ("ok", 20)
    for last_row in ("P1,,1000\n\n", "P1,,100\n", "P1,,2"):
        (folder / "players.csv").write_text("player_id,birth_date,note\n" + last_row)
        assert standing(home) == ("ok", 20)
    (folder / "shots.csv").write_text(fewer["shots"][:100].write_csv() + "\n")
    assert standing(home) == ("ok", 20)


def test_a_bug_in_a_reader_is_owned_up_to_and_loses_nothing(season, tmp_path, monkeypatch):
    home, folder = scanned(tmp_path, season)
    monkeypatch.setitem(PROVIDERS, "tables", replace(PROVIDERS["tables"], read=lambda delivery: delivery["misspelt"]))
    write_tables(season | {"events": season["events"].reverse()}, folder)
    assert standing(home) == ("stale", 30)
    assert OUR_FAULT in scan(home).errors[0]
