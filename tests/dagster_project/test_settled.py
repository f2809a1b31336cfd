"""A run with nothing to do is cut short, and one with anything to do is not."""

import shutil
import subprocess
import sys

import polars as pl
import pytest

from dagster_project.settled import Settled
from tests.support.homes import only, plusminus, with_tables

pytestmark = pytest.mark.slow


def test_any_change_unsettles_a_home_and_a_settled_one_needs_no_dagster(small_tables, tmp_path):
    home = with_tables(tmp_path, only(small_tables, pl.int_range(pl.len()) < 3))
    assert plusminus("run", "--home", home.root).returncode == 0
    command = [sys.executable, "-X", "importtime", "-m", "dagster_project.cli", "run", "--home", home.root]
    again = subprocess.run(command, capture_output=True, text=True)
    assert "Nothing has changed" in again.stdout and " dagster." not in again.stderr
    changes = [
        lambda: home.overrides_file.write_text("kind,id,same_as\n"),
        lambda: home.remember("window_days", 100),
        lambda: next(home.store.glob("assets/ratings/*/*.duckdb")).unlink(),
        lambda: shutil.rmtree(home.dagster),
        lambda: home.report.write_text(""),
        lambda: (home.landing / "data" / "shots.csv").unlink(),
    ]
    for change in changes:
        Settled.before_a_run(home, {}).mark()
        assert Settled.before_a_run(home, {}).holds()
        assert not Settled.before_a_run(home, {"window_days": 50}).holds()
        change()
        assert not Settled.before_a_run(home, {}).holds()
