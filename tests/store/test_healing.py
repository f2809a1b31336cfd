"""Each kind of file in a home is cut short or deleted, and the next run gives the same warehouse."""

import os
import shutil
from functools import partial

import polars as pl
import pytest

from dagster_project import history
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.steps.xg import xg_study
from pm_pipeline.store.database import write_tables as write_database
from tests.support.homes import assert_same_contents, contents, only, refresh, with_tables, write_tables
from tests.support.servers import instance_of

IN_THE_STORE = (
    "format-version",
    "warehouse.duckdb",
    "report/index.html",
    "report/files-*/**/*.js",
    "store/catalogue.json",
    "store/catalogue.json.spare",
    "store/parsed/*.zip",
    "store/parsed/*.spare",
    "store/receipts/*",
    "store/assets/stints/*/*",
    "store/assets/ratings/*/*",
    "store/assets/xg_study/*/*.duckdb",
    "store/assets/xg_study/*/*.spare",
)
BENEATH_ASSETS = ("store/memory/*/*", "store/settled/*/*", "store/assets/*/*/slots.txt")
OF_DAGSTER = ("locks/*", "dagster/*.yaml", "dagster/history/runs.db", "dagster/history/runs/index.db",
              "dagster/history/runs/*-*.db", "dagster/schedules/*.db")  # fmt: skip


def cut(path):
    path.chmod(0o644)
    os.truncate(path, 0 if path.name == "format-version" else path.stat().st_size // 2)


DAMAGES = pytest.mark.parametrize("damage", [cut, os.unlink])


def studied_home_with_a_stale_season(tables, folder):
    home = Home.locate(folder).create()
    for name, first in (("good", 27), ("bad", 30)):
        write_tables(only(tables, pl.int_range(pl.len()).is_between(first, first + 2)), home.landing / name)
    refresh(home)
    (home.landing / "bad" / "events.csv").write_bytes(b"\0")
    study = {table.name: table.from_rows([{"shot_type": "studied"}]) for table in xg_study.tables}
    HomeRun(home).store.put(xg_study.name, None, "key", "version", partial(write_database, xg_study.tables, study))
    refresh(home)
    return home


@pytest.fixture(scope="module")
def home(small_tables, tmp_path_factory):
    return studied_home_with_a_stale_season(small_tables, tmp_path_factory.mktemp("healing"))


@pytest.fixture(scope="module")
def expected(home):
    found = contents(home)
    assert found["league_seasons"]["state"].to_list() == ["ok", "stale"]
    assert found["xg_feature_gains"].height == 1
    return found


def hurt(home, pattern, damage):
    paths = list(home.root.glob(pattern))
    assert paths
    for path in paths:
        damage(path)


@DAMAGES
@pytest.mark.parametrize("pattern", IN_THE_STORE)
def test_a_damaged_file_is_made_again(pattern, damage, home, expected):
    sizes = sorted(path.stat().st_size for path in home.root.glob(pattern))
    hurt(home, pattern, damage)
    refresh(home)
    assert_same_contents(contents(home), expected)
    assert sorted(path.stat().st_size for path in home.root.glob(pattern)) == pytest.approx(sizes, rel=0.2)


@DAMAGES
def test_damaged_memory_is_made_again_when_it_is_needed(damage, home, expected):
    for pattern in (*BENEATH_ASSETS, "store/assets/[!x]*/*/*.duckdb"):
        hurt(home, pattern, damage)
    refresh(home)
    assert_same_contents(contents(home), expected)


def test_a_question_to_a_damaged_warehouse_says_what_to_do(home, command):
    cut(home.warehouse)
    assert "`plusminus run` makes it again" in command("top", home=home).err
    refresh(home)


@pytest.mark.slow
@DAMAGES
def test_the_command_heals_dagsters_files_too(damage, small_tables, tmp_path, command):
    home = studied_home_with_a_stale_season(small_tables, tmp_path / "home")
    command("run", home=home)
    expected = contents(home)
    for pattern in (*OF_DAGSTER, "store/parsed/*.zip", "store/assets/stints/*/*"):
        hurt(home, pattern, damage)
        assert "Everything else was rated" in command("run", home=home).err
        assert_same_contents(contents(home), expected)


@pytest.mark.slow
def test_what_nothing_uses_is_pruned(small_tables, tmp_path):
    def stored(home):
        return {path.relative_to(home.store).parent for path in home.store.rglob("*") if path.is_file()}

    first, second = (only(small_tables, pl.int_range(pl.len()).is_between(at, at + 8)) for at in (0, 60))
    refresh(home := with_tables(tmp_path / "a", first))
    shutil.rmtree(home.landing / "data")
    refresh(with_tables(home.root, second))
    refresh(fresh := with_tables(tmp_path / "b", second))
    assert stored(home) == stored(fresh)
    assert len(list(home.store.rglob("*"))) == len(list(fresh.store.rglob("*")))


@pytest.mark.slow
def test_old_runs_are_pruned_but_not_the_last_of_any_asset(small_tables, tmp_path, command, monkeypatch):
    monkeypatch.setattr(history, "RUNS_KEPT", 1)
    monkeypatch.setattr(history, "SLACK", 1)
    home = with_tables(tmp_path / "home", only(small_tables, pl.int_range(pl.len()) < 3))
    home.remember("settle_seconds", 0)
    for _ in range(4):
        (home.landing / "data" / "events.csv").touch()
        command("run", home=home)
    home.settings_file.touch()  # or the run would have nothing to look into, and would not start Dagster
    command("run", home=home)
    with instance_of(home) as instance:
        assert [run.job_name for run in instance.get_runs(ascending=True)] == ["scan", "refit", "scan"]
    assert len(list(home.dagster.glob("history/runs/*-*.db"))) == 3
