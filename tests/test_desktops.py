"""The rules of Windows and macOS, imposed here, and names that are awkward anywhere."""

import os
import resource
import signal
import subprocess
import sys
import time

import polars as pl
import psutil
import pytest

from pm_pipeline import files
from pm_pipeline.feeds.discovery.listing import list_sources
from pm_pipeline.feeds.discovery.scan import needs_scan, scan
from pm_pipeline.home import Home
from pm_pipeline.store.database import glance, read_tables, write_tables
from pm_pipeline.table import INT, Table
from tests.support import windows
from tests.support.homes import only, plusminus, refresh, table_of, with_tables
from tests.support.servers import wait_until


@pytest.fixture(scope="module")
def few(small_tables):
    return only(small_tables, pl.int_range(pl.len()) < 3)


@pytest.mark.slow
def test_a_warehouse_is_replaced_on_windows_once_it_is_closed(few, tmp_path, monkeypatch, command):
    held = windows.impose(monkeypatch)
    monkeypatch.setattr(files, "PAUSES_SECONDS", ())
    refresh(home := with_tables(tmp_path / "home", few), window_days=100)
    refresh(home, window_days=200)
    published = home.warehouse.stat().st_mtime_ns
    held.add(home.warehouse)
    blocked = command("run", home=home)
    assert (blocked.status, "is open in another program" in blocked.err) == (1, True)
    assert '"window_days": 730' in table_of(home, "fit")["settings"].item()
    assert home.warehouse.stat().st_mtime_ns == published
    held.clear()
    assert "Nothing has changed" in command("run", home=home).out
    assert home.warehouses == [home.warehouse]
    assert '"window_days": 730' in table_of(home, "fit")["settings"].item()


def test_a_file_rewritten_in_place_is_noticed_where_ctime_is_creation_time(few, tmp_path, monkeypatch):
    windows.impose(monkeypatch)
    home = with_tables(tmp_path, few)
    before, path = scan(home), home.landing / "data" / "lineups.csv"
    status = path.stat()
    time.sleep(0.05)
    path.write_text(path.read_text().replace("Player", "Playor"))
    assert list_sources(home).last_change == path.stat().st_mtime
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert needs_scan(home)
    assert scan(home).parts != before.parts


def test_more_league_seasons_than_macos_lets_a_process_open(tmp_path):
    numbers = Table("numbers", "", {"number": (INT, "")})
    write_tables([numbers], {"numbers": pl.DataFrame({"number": [1]})}, tmp_path / "one")
    paths = [tmp_path / f"{number}.duckdb" for number in range(300)]
    for path in paths:
        path.write_bytes((tmp_path / "one").read_bytes())
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        assert read_tables(paths, [numbers])["numbers"].height == len(list(glance(paths, numbers, 1))) == 300
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_redirected_output_has_every_letter_and_no_escape_whatever_the_code_page(form, few, tmp_path_factory):
    home = Home.locate(tmp_path_factory.getbasetemp() / "modric")
    if not home.warehouse.exists():
        named = few["lineups"].with_columns(player_name=pl.lit("Simulated Modrić \x1b[31m\x9b"))
        refresh(with_tables(home.root, few | {"lineups": named}))
    code_page = os.environ | {"PYTHONIOENCODING": "cp1252"}
    top = plusminus("top", "--min-minutes", 1, "--format", form, "--home", home.root, env=code_page, encoding="utf-8")
    assert "Modrić" in top.stdout
    assert not {"\x1b", "\x9b"} & set(top.stdout)


def test_the_solver_works_with_nowhere_to_cache():
    script = (
        "from numba.core import caching; caching.CacheImpl._locator_classes = []\n"
        "import numpy as np; from pm_pipeline.ratings.ridge.design_matrix import Design\n"
        "print(Design.of_columns(np.array([0, 2]), np.array([1, 7])).times(np.ones((1, 1)))[1, 0])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "7.0\n"


def test_a_killed_command_takes_all_its_processes_with_it(tmp_path):
    (tmp_path / "server.py").write_text(
        "import subprocess, sys, pathlib\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], start_new_session=True)\n"
        "pathlib.Path('pid').write_text(str(child.pid)); child.wait()"
    )
    script = "import types, dagster_project.serve as s; s._run_module(types.SimpleNamespace(dagster='.'), 'server')"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as command:
        pid = int(wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text(), "it starts", 60))
        grandchild = psutil.Process(pid)
        command.send_signal(signal.SIGKILL)  # as Windows stops a process: with no chance to pass it on
    assert wait_until(lambda: not grandchild.is_running() or grandchild.status() == "zombie", "it has gone", 30)


@pytest.mark.slow
def test_awkward_names_work_and_nothing_is_written_outside_the_home(few, tmp_path, command):
    home, source = Home.locate(tmp_path / "out" / "a%20b?c#[d]"), tmp_path / os.fsdecode(b"donn\xe9es")
    source.mkdir()
    for name, frame in few.items():
        (source / os.fsdecode(name.encode() + b"-\xe9t\xe9.csv")).write_text(frame.write_csv())
    first = command("run", source, home=home)
    assert (first.status, "Telemetry" in first.err) == (0, False)
    assert "donn\\xe9es/matches-\\xe9t\\xe9.csv" in table_of(home, "matches")["source_file"][0]
    assert "Nothing has changed" in command("run", source, home=home).out
    assert list(home.root.parent.iterdir()) == [home.root]
    assert (home.dagster / "history" / "runs.db").exists()
