"""Unattended running, against a real daemon."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from dagster_project.instance import open_instance
from pm_pipeline.home import Home
from tests.support.homes import PLUSMINUS, by_season, only, plusminus, refresh, table_of, with_tables, write_tables
from tests.support.records import assert_every_file_has_its_event
from tests.support.servers import daemon, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def home(tmp_path):
    home = Home.locate(tmp_path / "a%20home?[1]").create()
    home.remember("settle_seconds", 4)
    return home


@pytest.fixture(scope="module")
def undisturbed(small_tables, tmp_path_factory):
    refresh(home := with_tables(tmp_path_factory.mktemp("undisturbed"), small_tables))
    return table_of(home, "ratings")


def assert_ratings(home, expected):
    assert_frame_equal(table_of(home, "ratings"), expected, rel_tol=0, abs_tol=1e-9)


def loaded(runs):
    return sorted(run["tags"]["dagster/partition"].split("/")[1] for run in runs if run["jobName"] == "load")


def test_files_that_land_overnight(home, small_tables, undisturbed, tmp_path):
    seasons = by_season(small_tables)
    last = seasons["2018-19"]
    short, shorter = (only(last, pl.col("match_id") <= f"M0000{number}") for number in (80, 70))
    with daemon(home) as ui:
        ui.until_it_says("No matches yet")

        # A batch over three seasons, one file of which is copied slowly, gives one refit.
        for season, tables in (seasons | {"2018-19": shorter}).items():
            write_tables(
                {name: frame for name, frame in tables.items() if (season, name) != ("2017-18", "lineups")},
                home.landing / season,
            )
        with (home.landing / "2017-18" / "lineups.csv").open("wb", buffering=0) as file:
            content = seasons["2017-18"]["lineups"].write_csv().encode()
            for start in range(0, len(content), 1500):
                file.write(content[start : start + 1500])
                time.sleep(1)
            assert len(ui.runs()) == 1  # the scan of the empty home
        ui.until_it_says("Up to date.")
        assert (loaded(ui.runs()), len(ui.runs("refit"))) == (list(seasons), 1)
        assert (table_of(home, "matches").height, table_of(home, "rejected_matches").height) == (70, 0)

        assert ui.unsynced() == set()

        # The same files again give none.
        write_tables(seasons["2016-17"], home.landing / "2016-17")
        shutil.copytree(home.landing / "2017-18", home.landing / "again")
        ui.until_it_says("Up to date.")
        assert (len(ui.runs("scan")), len(ui.runs("load")), len(ui.runs("refit"))) == (3, 3, 1)
        assert ui.unsynced() == set()

        # A file that lands during a refit is not lost, and reloads only its own season.
        write_tables(short, home.landing / "2018-19")
        wait_until(lambda: ui.runs("refit", "STARTED"), "a refit is under way")
        write_tables(only(last, pl.col("match_id") <= "M000085"), home.landing / "2018-19")
        wait_until(lambda: len(ui.runs("refit", "SUCCESS")) == 3, "it is refitted again")
        assert table_of(home, "matches").height == 85

        # Nor is one that lands just after, while a notebook holds the warehouse open.
        hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True)\n"
        hold += "print(flush=True); input(); print(len(held.table('matches')))"
        with subprocess.Popen(
            [sys.executable, "-c", hold, home.warehouse], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as notebook:
            write_tables(last, home.landing / "2018-19")
            notebook.stdout.readline()
            ui.until_it_says("Up to date.")
            assert notebook.communicate("\n")[0].strip() == "85"
        assert loaded(ui.runs("load")[3:]) == ["2018-19"] * 3
        assert_ratings(home, undisturbed)

        # A corrupt file is named, its season keeps its data, and mending it is the only step.
        broken = home.landing / "2016-17" / "matches.csv"
        good = broken.read_bytes()
        broken.write_bytes(b"\0" * 100)
        assert "matches.csv" in ui.until_it_says("cannot be read")
        assert table_of(home, "league_seasons")["state"].to_list() == ["stale", "ok", "ok"]
        assert_ratings(home, undisturbed)
        broken.write_bytes(good)
        ui.until_it_says("Up to date.")
        assert set(table_of(home, "league_seasons")["state"]) == {"ok"}
        assert {run["status"] for run in ui.runs()} == {"SUCCESS"}
        assert ui.unsynced() == set()
    with open_instance(home) as instance:
        assert_every_file_has_its_event(home, instance)
    assert sorted(path.name for path in tmp_path.iterdir()) == [home.root.name, "ui.log"]
    assert "Telemetry" not in (tmp_path / "ui.log").read_text()


def test_the_command_and_the_daemon_share_a_home(home, small_tables, undisturbed):
    with daemon(home) as ui:
        for season, tables in by_season(small_tables).items():
            write_tables(tables, home.landing / season)
        wait_until(lambda: ui.runs("load"), "the daemon is at work")
        results = []
        threads = [
            threading.Thread(target=lambda: results.append(plusminus("run", "--home", home.root))) for _ in range(2)
        ]
        for step in (threading.Thread.start, threading.Thread.join):
            for thread in threads:
                step(thread)
        assert [result.returncode for result in results] == [0, 0], results
        ui.until_it_says("Up to date.")
        assert {run["status"] for run in ui.runs()} == {"SUCCESS"}
    assert_ratings(home, undisturbed)


def test_a_failing_refit_is_tried_three_times_and_again_when_its_cause_is_mended(home, small_tables, undisturbed):
    write_tables(small_tables, home.landing / "data")
    home.overrides_file.write_text("kind,id,same_as\nplanet,a,b\n")
    with daemon(home) as ui:
        ui.until_it_says("The refit failed 3 times")
        assert [run["status"] for run in ui.runs("refit")] == ["FAILURE"] * 3
        home.overrides_file.unlink()
        ui.until_it_says("Up to date.")
    assert_ratings(home, undisturbed)


def test_a_hung_run_is_timed_out_and_frees_the_home(home, small_tables, undisturbed):
    home.remember("run_timeout_minutes", 0.75)
    write_tables(small_tables, home.landing / "data")
    assert plusminus("run", "--home", home.root).returncode == 0
    # A refit that opens this pipe waits for ever.
    remembered = next(home.store.glob("memory/xg-*/*"))
    remembered.unlink()
    os.mkfifo(remembered := remembered.with_name(remembered.name.split(".")[0] + ".0.kept"))
    shutil.rmtree(home.store / "assets" / "xg_model")
    home.warehouse.unlink()
    with daemon(home) as ui:
        wait_until(lambda: ui.runs("refit", "FAILURE"), "the run is timed out", 400)
        remembered.unlink()
        ui.until_it_says("Up to date.")
    assert_ratings(home, undisturbed)


def test_a_kill_at_any_moment_leaves_a_whole_warehouse_and_changes_no_result(home, small_tables, undisturbed, tmp_path):
    write_tables(only(small_tables, pl.col("season") < "2018"), home.landing / "data")
    assert plusminus("run", "--home", home.root).returncode == 0
    earlier = table_of(home, "ratings")
    write_tables(small_tables, home.landing / "data")
    shutil.copytree(home.root, tmp_path / "before")
    started = time.monotonic()
    assert plusminus("run", "--home", home.root).returncode == 0
    seconds, killed = time.monotonic() - started, 0
    for share in (0.15 + 0.83 * (number * 0.618 % 1) for number in range(1, 60)):
        shutil.rmtree(home.root)
        shutil.copytree(tmp_path / "before", home.root)
        with subprocess.Popen([*PLUSMINUS, "run", "--home", home.root], stdout=subprocess.DEVNULL) as run:
            with suppress(subprocess.TimeoutExpired):
                run.wait(share * seconds)
                seconds *= share  # it ended first, so runs are quicker than the one that was timed
            run.kill()
        assert_ratings(home, earlier if table_of(home, "matches").height == 60 else undisturbed)
        assert (
            home.report.parent / re.findall('data-files="(.*)"', home.report.read_text())[0] / "data/core.js"
        ).exists()
        assert plusminus("run", "--home", home.root).returncode == 0
        assert_ratings(home, undisturbed)
        if (killed := killed + (run.returncode == -signal.SIGKILL)) == 8:
            break
    assert killed == 8


def test_a_failed_write_gets_a_message_and_changes_no_result(home, small_tables, undisturbed):
    write_tables(only(small_tables, pl.col("season") < "2018"), home.landing / "data")
    assert plusminus("run", "--home", home.root).returncode == 0
    earlier = table_of(home, "ratings")
    write_tables(small_tables, home.landing / "data")
    # Every file but the warehouse fits within this limit.
    limited = ["bash", "-c", f'ulimit -f {home.warehouse.stat().st_size // 1024 - 1}; exec "$@"', "-"]
    failed = subprocess.run([*limited, *PLUSMINUS, "run", "--home", home.root], capture_output=True, text=True)
    assert (failed.returncode, failed.stderr.count("The disk is full"), "Traceback" in failed.stderr) == (
        1,
        1,
        False,
    ), failed.stderr
    assert_ratings(home, earlier)
    assert plusminus("run", "--home", home.root).returncode == 0
    assert_ratings(home, undisturbed)
