"""Fetching on a schedule."""

import dagster as dg
import polars as pl
import pytest

from benchmarks import transfermarkt
from dagster_project.definitions import definitions
from dagster_project.schedule import stay_current
from pm_pipeline.home import Home
from tests.support.homes import only, plusminus, table_of
from tests.support.servers import daemon, wait_until
from tests.support.site import site


def test_nothing_is_fetched_unless_it_is_named_and_due(tmp_path, monkeypatch):
    monkeypatch.setenv("PLUSMINUS_HOME", str((home := Home.locate(tmp_path).create()).root))
    with dg.instance_for_test(overrides={"telemetry": {"enabled": False}}) as instance:

        def tick():
            return stay_current(dg.build_schedule_context(instance))

        assert "No source is named" in tick().skip_message
        home.remember("fetch", {"odds": ["E0"]})
        run = instance.create_run_for_job(definitions.resolve_job_def("fetch"), tags=tick().tags)
        assert "still going on" in tick().skip_message
        instance.report_run_failed(run)
        assert "in 12.0 hours" in tick().skip_message
        home.remember("fetch", {"odds": ["E0", "E1"]})
        assert isinstance(tick(), dg.RunRequest)


@pytest.mark.slow
def test_a_scheduled_fetch_of_a_new_match_day_leads_to_one_refit(small_tables, tmp_path, monkeypatch):
    def publish(tables):
        transfermarkt.write(tables, tmp_path / "published")
        host.files = {path.name: path.read_bytes() for path in (tmp_path / "published").iterdir()}

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    home = Home.locate(tmp_path / "home").create()
    home.remember("settle_seconds", 0)
    with site() as host:
        publish(only(small_tables, pl.col("date") < pl.col("date").max()))
        assert plusminus("fetch", "transfermarkt", "--base-url", host.url, "--home", home.root).returncode == 0
        assert plusminus("run", "--home", home.root).returncode == 0
        assert table_of(home, "matches").height == 87
        publish(small_tables)
        home.remember("fetch", {"transfermarkt": True, "mirrors": {"transfermarkt": host.url}})
        with daemon(home) as ui:
            wait_until(lambda: ui.runs("fetch", "SUCCESS"), "the schedule has fetched")
            ui.until_it_says("Up to date.")
            since = [run["jobName"] for run in ui.runs()]
    assert since[since.index("fetch") :] == ["fetch", "scan", "load", "refit"]
    assert table_of(home, "matches").height == 90
