"""Whichever way an asset is asked for, Dagster records all that was made, and a failed check publishes nothing."""

import shutil

import dagster as dg
import polars as pl
import pytest

from dagster_project.assets import ASSETS
from dagster_project.definitions import definitions
from dagster_project.instance import open_instance
from dagster_project.lineage import STEPS
from dagster_project.resources import Pipeline
from pm_pipeline.home import Home
from pm_pipeline.ratings.ridge.solver import Ridge
from tests.support.homes import only, plusminus, table_of, write_tables
from tests.support.records import assert_every_file_has_its_event, last_run, latest_events

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("records")]


@pytest.fixture(scope="module")
def finished(small_tables, tmp_path_factory):
    home = Home.locate(tmp_path_factory.mktemp("finished")).create()
    home.remember("settle_seconds", 0)
    for name, first in (("one", 27), ("two", 30)):
        write_tables(only(small_tables, pl.int_range(pl.len()).is_between(first, first + 2)), home.landing / name)
    assert plusminus("run", "--home", home.root).returncode == 0
    return home


@pytest.fixture
def home(finished, tmp_path):
    return Home.locate(shutil.copytree(finished.root, tmp_path / "home"))


@pytest.fixture
def instance(home):
    with open_instance(home) as instance:
        yield instance


def alone(instance, asset, **overrides):
    resources = {"pipeline": Pipeline(**overrides)}
    return dg.materialize(ASSETS, instance=instance, resources=resources, selection=[asset], raise_on_error=False)


def published(home):
    return home.warehouse.read_bytes(), home.report.read_bytes()


def test_the_report_alone_records_and_checks_everything_that_it_had_to_make(home, instance):
    (home.landing / "one" / "lineups.csv").write_text(
        (home.landing / "one" / "lineups.csv").read_text().replace("Player", "Man")
    )
    assert alone(instance, "source_files").success
    assert alone(instance, "report", window_days=100).success
    recomputed, checks = last_run(instance)
    assert {"stints", "stint_targets", "ratings", "warehouse", "report"} < recomputed
    assert checks.keys() == {check.name for step in STEPS for check in step.checks}
    assert_every_file_has_its_event(home, instance)
    shown = {name: value.value for name, value in latest_events(instance)["warehouse", None].metadata.items()}
    assert shown["rating date"] == str(table_of(home, "fit")["rating_date"].item())
    assert shown["players rated"] == table_of(home, "ratings").filter(model="impact").height
    assert shown["overrides"] == "window_days = 100"
    assert alone(instance, "report", window_days=100).success
    assert last_run(instance)[0] == set()


def test_previews_have_names_and_counts_are_of_the_table_described(home, instance):
    events, season = latest_events(instance), "Simulated League 1/2016-17"
    for assets in (["ratings"], ["rating_history", "latest_history"], ["basic_plus_minus"]):
        shown = [events[asset, None].metadata for asset in assets]
        assert all(each["preview"].records[0].data["name"].startswith("Simulated Player") for each in shown)
        assert sum(each["dagster/row_count"].value for each in shown) == table_of(home, assets[0]).height
    assert events["backtest", None].metadata["dagster/row_count"].value == table_of(home, "forecasts").height > 0
    assert " v Simulated Club" in events["shot_xg", season].metadata["preview"].records[0].data["match"]
    assert events["raw_feed", season].metadata["dagster/partition_row_count"].value == 3
    assert len(instance.fetch_materializations(dg.AssetKey("stints"), 9).records) == 2  # one event each


def test_a_failed_check_blocks_publication_however_it_is_asked_for(home, instance, monkeypatch, command):
    before = published(home)
    monkeypatch.setattr(Ridge, "imbalance", lambda *_: 0.5)
    home.remember("window_days", 100)
    failed = command("run", home=home)
    assert (failed.status, "`solver_converged` failed" in failed.err, "Traceback" in failed.err) == (1, True, False)
    assert last_run(instance)[1]["solver_converged"] is False
    assert not alone(instance, "warehouse").success  # although the ratings are now a cache hit
    assert last_run(instance)[1]["solver_converged"] is False
    assert published(home) == before


def test_a_rating_date_before_the_data_fails_in_the_launchpad(home, instance):
    before, config = published(home), {"resources": {"pipeline": {"config": {"rating_date": "2009-01-01"}}}}
    result = definitions.resolve_job_def("publish").execute_in_process(config, instance, raise_on_error=False)
    assert [event.step_key for event in result.get_step_failure_events()] == ["ratings"]
    assert "rating_date 2009-01-01" in result.failure_data_for_node("ratings").error.message
    assert published(home) == before


def test_a_stale_season_is_stale_on_every_asset_and_withdrawn_data_leaves_no_result(home, instance, command):
    (home.landing / "one" / "events.csv").write_bytes(b"\0")
    assert command("run", home=home).status == 1
    states = [(key[-7:], event.metadata["state"].value) for (_, key), event in latest_events(instance).items() if key]
    assert sorted(states) == [("2016-17", "stale")] * 5 + [("2017-18", "ok")] * 5
    shutil.rmtree(home.landing)
    assert "Nothing could be rated" in command("run", home=home).err
    events = latest_events(instance)
    assert {asset for asset, _ in events} == {step.name for step in STEPS if step.group == "sources"} - {"raw_feed"}
    assert str(home.landing) in events["source_files", None].metadata["what to do"].value
