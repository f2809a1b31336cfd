"""Dagster's UI, in a real browser."""

import re

import polars as pl
import pytest
from playwright.sync_api import expect

from dagster_project.lineage import STEPS
from pm_pipeline.steps.stints import stints
from tests.support.homes import only, plusminus, table_of, with_tables, write_tables
from tests.support.servers import browser, daemon, wait_until

pytestmark = pytest.mark.slow


def test_a_partition_a_backfill_and_the_ratings_that_follow(small_tables, tmp_path):
    home = with_tables(tmp_path / "home", only(small_tables, pl.col("season") < "2018"))
    home.remember("settle_seconds", 0)
    assert plusminus("run", "--home", home.root).returncode == 0
    with daemon(home) as ui, browser() as chromium:
        ui.until_it_says("Up to date.")
        assert ui.unsynced() == set()
        ui.stop_sensor()
        write_tables(small_tables, home.landing / "data")
        page, earlier = chromium.new_page(viewport={"width": 1600, "height": 1000}), len(ui.runs())
        page.set_default_timeout(90_000)

        def materialise(path):
            page.goto(ui.url + path)
            page.get_by_role("button", name="Materialize").first.click()

        def shows_rows_of_ratings():
            page.goto(f"{ui.url}/assets/ratings")
            rows = table_of(home, "ratings").height
            expect(page.get_by_text(re.compile(f"^({rows}|{rows:,})$")).first).to_be_visible(timeout=90_000)
            return rows

        before = shows_rows_of_ratings()
        materialise("/assets/source_files")
        wait_until(lambda: len(ui.runs(status="SUCCESS")) == earlier + 1, "the new season is found")
        of_the_season = {f"{name} 2018-19" for name in ("stints", "shot_xg", "win_probabilities", "stint_targets")}
        assert ui.unsynced() == of_the_season | {
            step.name for step in STEPS if stints in step.lineage and not step.is_partitioned
        }

        materialise("/assets/stints")
        page.get_by_text("Select a partition or create one").click()
        page.get_by_role("menu").get_by_text("Simulated League 1/2018-19").first.click()
        page.get_by_text("Launch runs to materialize").click()
        page.get_by_role("button", name=re.compile("^Launch")).click()
        wait_until(lambda: len(ui.runs(status="SUCCESS")) == earlier + 2, "the partition is made")
        assert "Simulated League 1/2018-19" in ui.runs()[-1]["tags"].values()

        materialise("/asset-groups")
        page.get_by_role("button", name="All", exact=True).click()
        assert "xg_study" not in page.get_by_role("dialog").inner_text()
        page.get_by_role("button", name="Launch backfill").click()
        assert ui.until_the_backfill_ends() == "COMPLETED_SUCCESS"
        assert table_of(home, "matches").height == 90
        assert shows_rows_of_ratings() > before
        assert ui.unsynced() == set()
        assert not list(home.store.glob("assets/xg_study/*"))
