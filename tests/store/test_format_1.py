"""A home that the first release (358966c) wrote, of simulated matches, and that has moved since.

It has three seasons and an xG study. The source of 2016-17 is missing, and has a match in two versions.
In `landing/`, the events of 2017-18 are corrupt. Of its store, the fixture leaves out most of what can be made again.
"""

import json
import tarfile
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pm_pipeline.home import Home
from tests.support.homes import contents


@pytest.fixture
def home(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "fixtures" / "format-1-home.tar.xz") as archive:
        archive.extractall(tmp_path / "home", filter="data")
    return Home.locate(tmp_path / "home")


def test_it_answers_questions_as_it_stands(home, command):
    assert command("top", home=home).status == 0
    assert command("status", home=home).out.count("stale") >= 2
    first, second = json.loads(command("top", "--position", "DF", "--format", "json", home=home).out)[:2]
    for question in (
        ["player", first["name"]],
        ["compare", first["name"], second["name"]],
        ["predict", "1-01", "1-02"],
    ):
        assert command(*question, home=home).status == 0
    assert home.format == "1"


def test_a_run_keeps_all_of_it(home, command):
    before = contents(home)
    assert command("run", home=home).status == 1
    after = contents(home)
    assert (home.format, after["league_seasons"]["state"].to_list()) == ("2", ["stale", "stale", "ok"])
    assert (after["matches"].height, after["rejected_matches"].height) == (89, 1)
    for name in ("matches", "rejected_matches", "stints", "shots", "xg_scores", "xg_feature_gains"):
        assert_frame_equal(
            *(each[name][before[name].columns].drop("source_file", strict=False) for each in (after, before)),
            abs_tol=1e-4,
        )
    of_the_paper = (each["ratings"].filter(pl.col("model") != "impact") for each in (after, before))
    assert_frame_equal(*of_the_paper, check_column_order=False, abs_tol=1e-4)
