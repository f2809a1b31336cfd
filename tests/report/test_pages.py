"""Every page of the report, in a real browser."""

import re

import polars as pl
import pytest
from playwright.sync_api import expect

from pm_pipeline.api import PlusMinusError, Ratings
from pm_pipeline.home import Home
from tests.support import formats
from tests.support.homes import AWKWARD_CLUB, AWKWARD_NAMES, only, refresh, with_tables
from tests.support.pages import every_page, opened, visit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]


def test_every_page_says_what_it_means_is_marked_as_simulated_and_fits(page, rated_home):
    charts = {}
    for name in every_page(page, rated_home):
        expect(page.locator("#warnings")).to_contain_text("Simulated data")
        expect(page.locator("main .lead").first).to_be_visible()
        expect(page.locator("h1")).not_to_have_text("Not found")
        charts[name] = page.locator(".js-plotly-plot").count()
    assert {name: count for name, count in charts.items() if count} == {"player": 2, "match": 2, "trust": 7}


def test_the_shortlist_filters_sorts_and_downloads_as_the_api_does(page, rated_home):
    page.select_option("[name=league]", "Simulated League 2")
    page.select_option("[name=position]", "CB")
    page.fill("[name=oldest]", "25")
    page.fill("[name=minutes]", "1000")
    page.select_option("[name=sort]", "-defence")
    with page.expect_download() as download:
        page.get_by_text("Download this list").click()
    with Ratings(rated_home.root) as ratings:
        expected = ratings.top(league="league 2", position="CB", max_age=25, min_minutes=1000, sort="defence")
    assert pl.read_csv(download.value.path())["player_id"].to_list() == expected["player_id"].to_list() != []
    expect(page.locator("tbody tr .interval")).to_have_count(min(expected.height, 50))


def test_names_stay_text(page):
    for name in AWKWARD_NAMES[:4]:
        visit(page, "shortlist", stopped="yes")
        page.fill("[name=search]", name)
        page.get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(name)
    visit(page, "shortlist", stopped="yes")
    page.fill("[name=search]", "=1+1")
    with page.expect_download() as download:
        page.get_by_text("Download this list").click()
    assert pl.read_csv(download.value.path())["name"].to_list() == ["'=1+1"]
    page.get_by_role("link", name="Matches").click()
    page.fill("[name=search][aria-label='Find a match']", "onerror")
    page.locator("tbody a").first.click()
    expect(page.locator(".legend").first).to_contain_text(AWKWARD_CLUB)
    assert page.locator("main img, main script").count() == 0


def test_what_the_data_cannot_support_is_left_out(chromium, small_tables, tmp_path):
    refresh(home := with_tables(tmp_path, {name: small_tables[name] for name in ("matches", "lineups", "events")}))
    with opened(chromium, home) as page:
        text = " ".join(page.inner_text("main") for _ in every_page(page, home))
    unknown = r"(?i)\b(oldest age|age \d+|and age|shots?|xg|market value|cheap\w*|centre-back|undefined|NaN|null)\b"
    assert re.findall(unknown, text.replace("No match has shots, so there is no xG", "")) == []
    assert "in the 730 days before" in text
    with Ratings(home.root) as ratings:
        for choice in ({"position": "CB"}, {"max_value": 1e6}, {"max_age": 20}):
            with pytest.raises(PlusMinusError, match="The data has no"):
                ratings.top(**choice)


def test_one_match_is_enough_for_every_page(chromium, tmp_path):
    home = Home.locate(tmp_path).create()
    formats.write_files(formats.opta(), home.landing)
    refresh(home)
    with opened(chromium, home) as page:
        text = " ".join(page.inner_text("main") for _ in every_page(page, home))
    assert "Too few matches to tune on" in text
    assert "NaN" not in text


def test_fixtures_and_the_final_table_are_those_of_the_commands(chromium, small_tables, tmp_path):
    is_played = pl.col("date") < small_tables["matches"]["date"].sort()[-9]
    listed = small_tables["matches"].with_columns(pl.when(is_played).then(pl.col("home_goals", "away_goals")))
    refresh(home := with_tables(tmp_path, only(small_tables, is_played) | {"matches": listed}))
    with opened(chromium, home) as page, Ratings(home.root) as ratings:
        for name, rows, column, place in (
            ("Fixtures", ratings.fixtures(), "p_home", 3),
            ("Final tables", ratings.season("league").table, "p_first", 5),
        ):
            page.get_by_role("link", name=name).click()
            expect(page.locator(f"tbody td:nth-child({place + 1})")).to_have_text(
                [f"{each:.0%}" for each in rows[column]]
            )
