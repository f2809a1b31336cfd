"""Results are a function of the files and the settings, and a change costs only what it touches."""

import datetime as dt
import errno
import shutil

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pm_pipeline.api import rate
from pm_pipeline.errors import CheckError
from pm_pipeline.evaluation import calendar
from pm_pipeline.feeds.discovery.scan import MIXED_HOME, scan
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.steps.report import report
from pm_pipeline.store import warehouse
from tests.support import formats
from tests.support.homes import by_season, only, refresh, table_of, with_tables, write_tables

COMPARED = ("ratings", "rating_history", "forecasts", "stints", "adjusted_plus_minus")


@pytest.fixture(scope="module")
def all_at_once(small_tables, tmp_path_factory):
    home = with_tables(tmp_path_factory.mktemp("once"), small_tables)
    refresh(home)
    return home


@pytest.fixture(scope="module")
def finished(small_tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    home = Home.locate(folder / "home").create()
    for season, tables in by_season(small_tables).items():
        write_tables(tables, folder / "data" / season)
    home.remember("sources", ["../data"])
    refresh(home)
    return folder


@pytest.fixture
def home(finished, tmp_path):
    """With a folder for each of its three seasons."""
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    refresh(home := Home.locate(tmp_path / "home"))
    return home


def assert_same_results(a, b):
    for name in COMPARED:
        assert_frame_equal(table_of(a, name), table_of(b, name), rel_tol=0, abs_tol=1e-9)


def states(home):
    return table_of(home, "league_seasons")["state"].to_list()


@pytest.mark.slow
def test_seasons_one_at_a_time_in_any_order_give_the_same_as_all_at_once(small_tables, all_at_once, tmp_path):
    home, seasons = Home.locate(tmp_path).create(), by_season(small_tables)
    for season in ("2018-19", "2016-17", "2017-18"):
        write_tables({name: frame.reverse() for name, frame in seasons[season].items()}, home.landing / season)
        refresh(home)
    assert_same_results(home, all_at_once)


def test_the_api_rates_frames_as_the_pipeline_does(small_tables, all_at_once):
    found = rate(**{name: frame for name, frame in small_tables.items() if name != "truth"})
    assert_frame_equal(found["ratings"], table_of(all_at_once, "ratings"), rel_tol=0, abs_tol=1e-9)


@pytest.mark.slow
def test_a_new_match_day_redoes_one_league_season_and_gives_the_same_as_a_run_from_nothing(
    small_tables, tmp_path, monkeypatch
):
    monkeypatch.setattr(calendar, "ENOUGH_TO_STOP_EARLY", 50)
    small_tables = only(small_tables, pl.col("date") < dt.date(2019, 4, 1))  # the models move once a quarter
    is_last = pl.int_range(pl.len()) == pl.col("date").arg_max()  # a day later, and so in a month that has begun
    small_tables["matches"] = small_tables["matches"].with_columns(pl.col("date") + pl.duration(days=is_last.cast(int)))
    home = with_tables(tmp_path / "a", only(small_tables, pl.col("date") < pl.col("date").max()))
    refresh(home)
    remembered, (settled,) = set(home.store.glob("memory/*/*")), home.store.glob("settled/*/*")
    write_tables(small_tables, home.landing / "data")
    assert {partition for _, partition in refresh(home).computed} == {None, "Simulated League 1/2018-19"}
    redone = {path.parent.name.split("-")[0] for path in set(home.store.glob("memory/*/*")) - remembered}
    assert redone <= {"backtest", "history", "adjusted", "team"}
    assert list(home.store.glob("settled/*/*")) == [settled]
    refresh(fresh := with_tables(tmp_path / "b", small_tables))
    assert_same_results(home, fresh)


def test_a_link_reaches_the_seasons_that_have_ended(small_tables, tmp_path, monkeypatch):
    """Their own files do not change, and the warehouse begins as a copy of their rows."""
    monkeypatch.setattr(calendar, "ENOUGH_TO_STOP_EARLY", 50)
    home = with_tables(tmp_path, only(small_tables, pl.col("date") < dt.date(2019, 4, 1)))
    refresh(home)
    played = table_of(home, "appearances").join(table_of(home, "matches"), on="match_id")
    careers = played.group_by("player_id").agg(first=pl.col("season").min(), last=pl.col("season").max()).sort(pl.all())
    early, late = careers.filter(last="2016-17")["player_id"][0], careers.filter(first="2017-18")["player_id"][0]
    home.overrides_file.write_text(f"kind,id,same_as\nplayer,{early},{late}\n")
    refresh(home)
    (gone,) = table_of(home, "links").filter(kind="player")["id"]
    assert gone == late
    assert gone not in pl.concat(table_of(home, name)["player_id"] for name in ("appearances", "shots"))
    assert not table_of(home, "stints")["home_players"].list.contains(gone).any()


def test_a_second_copy_or_a_touched_file_recomputes_nothing(home, tmp_path):
    published = home.warehouse.stat().st_mtime_ns
    shutil.copytree(tmp_path / "data" / "2017-18", home.landing / "again")
    (tmp_path / "data" / "2016-17" / "events.csv").touch()
    assert not refresh(home).computed
    assert home.warehouse.stat().st_mtime_ns == published


def test_a_withdrawn_season_leaves_the_warehouse(home, tmp_path):
    shutil.rmtree(tmp_path / "data" / "2016-17")
    refresh(home)
    assert set(table_of(home, "matches")["season"]) == {"2017-18", "2018-19"}
    assert len(list(home.store.glob("assets/stints/*/*"))) == 2


def test_a_corrupt_season_keeps_its_last_good_data_until_it_is_mended(home, all_at_once, tmp_path):
    file = tmp_path / "data" / "2017-18" / "events.csv"
    good = file.read_bytes()
    file.write_bytes(b"\x00\x01 not a table")
    assert "events.csv" in refresh(home).catalogue.errors[0]
    assert states(home) == ["ok", "stale", "ok"]
    assert_same_results(home, all_at_once)
    file.write_bytes(good)
    assert (refresh(home).catalogue.errors, states(home)) == ([], ["ok"] * 3)


def test_a_missing_source_folder_is_an_error_and_never_a_deletion(home, all_at_once, tmp_path):
    (tmp_path / "data").rename(tmp_path / "unplugged")
    assert "is missing" in refresh(home).catalogue.errors[0]
    assert states(home) == ["stale"] * 3
    assert_same_results(home, all_at_once)


def test_real_matches_never_join_simulated_ones(home):
    formats.write_files(formats.opta(), home.landing)
    catalogue = scan(home)
    assert MIXED_HOME in catalogue.errors[0]
    assert len(catalogue.partitions) == 3


def test_a_failed_write_leaves_the_last_warehouse_whole(home, all_at_once, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(warehouse, "as_arrow", full_disk)
        refresh(home, window_days=100)
    assert_same_results(home, all_at_once)
    assert not list(home.root.glob(".*"))


def test_a_stale_log_beside_the_warehouse_is_cleared(home):
    home.warehouse.chmod(0o644)
    with duckdb.connect(home.warehouse) as database:
        database.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE mine AS SELECT 1")
    refresh(home, window_days=100)
    with duckdb.connect(home.warehouse, read_only=True) as database:
        assert "mine" not in database.sql("SHOW TABLES").pl()["name"]


def test_one_match_alone_gives_a_warehouse_and_says_that_it_is_too_little(tmp_path):
    home = Home.locate(tmp_path).create()
    formats.write_files(formats.statsbomb(), home.landing)
    refresh(home)
    assert table_of(home, "ratings").group_by("model").len()["len"].to_list() == [25] * 4
    assert "Too few matches to tune on" in table_of(home, "notes")["note"][0]


@pytest.mark.parametrize("kind", ["cup", "international"])
def test_a_tournament_on_neutral_ground_has_no_league_and_no_home_advantage(kind, small_tables, tmp_path):
    matches = small_tables["matches"].head(30).with_columns(kind=pl.lit(kind), neutral=True)
    refresh(home := with_tables(tmp_path, small_tables | {"matches": matches}))
    assert table_of(home, "effects").filter(term="home_advantage")["estimate"].to_list() == [None] * 4
    assert (table_of(home, "league_strengths").height, table_of(home, "players")["league"].count()) == (0, 0)
    assert table_of(home, "ratings")["rating"].is_finite().all()


@pytest.mark.parametrize("year", [2000, 2040])
def test_a_rating_date_far_from_every_match_is_refused_and_changes_nothing(year, home):
    before = home.warehouse.read_bytes(), home.report.read_bytes()
    with pytest.raises(CheckError, match=f"rating_date {year}-01-01, window_days 730, first match 2016-08"):
        refresh(home, rating_date=dt.date(year, 1, 1))
    assert (home.warehouse.read_bytes(), home.report.read_bytes()) == before


def test_an_override_stands_until_the_settings_change_and_never_comes_back(home):
    refresh(home, window_days=100)
    assert HomeRun.as_published(home).settings.window_days == 100
    home.remember("window_days", 100)
    HomeRun.as_published(home).bring_up_to_date(report)
    home.remember("window_days", 730)
    assert HomeRun.as_published(home).settings.window_days == 730


def test_passwords_are_never_published(home):
    home.remember("cluster", {"postgres_url": "postgresql://me:secret@127.0.0.1/x", "broker_url": "redis://127.0.0.1"})
    refresh(home, window_days=100)
    settings = table_of(home, "fit")["settings"].item()
    assert '"window_days": 100' in settings
    assert "secret" not in settings
