"""Every page of the report, in a real browser."""

import polars as pl
import pytest
from playwright.sync_api import expect

from pm_pipeline.api import Ratings
from pm_pipeline.home import Home
from tests.support import formats
from tests.support.homes import AWKWARD_CLUB, AWKWARD_NAMES, refresh, with_tables
from tests.support.pages import every_page, opened
from tests.support.servers import browser

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@pytest.fixture
def page(chromium, rated_home):
    with opened(chromium, rated_home) as shown:
        yield shown


@pytest.mark.parametrize("width", [1280, 375])
def test_every_page_says_what_it_means_is_marked_as_simulated_and_fits(chromium, rated_home, width):
    with opened(chromium, rated_home, width) as page:
        charts = {}
        for name in every_page(page, rated_home):
            expect(page.locator("#warnings")).to_contain_text("Simulated data")
            expect(page.locator("main .lead").first).to_be_visible()
            charts[name] = page.locator(".js-plotly-plot").count()
    assert charts == {
        "shortlist": 0,
        "player": 2,
        "club": 0,
        "leagues": 0,
        "years": 0,
        "matches": 0,
        "match": 2,
        "trust": 5,
    }


def test_the_shortlist_filters_sorts_and_downloads_as_the_api_does(page, rated_home):
    page.select_option("[name=league]", "Simulated League 2")
    page.select_option("[name=position]", "DF")
    page.fill("[name=oldest]", "25")
    page.fill("[name=minutes]", "1000")
    page.get_by_role("button", name="Minutes").click()
    with page.expect_download() as download:
        page.get_by_text("Download this list").click()
    with Ratings(rated_home.root) as ratings:
        expected = ratings.top(league="league 2", position="DF", max_age=25, min_minutes=1000).sort(
            "minutes", descending=True, maintain_order=True
        )
    assert pl.read_csv(download.value.path())["player_id"].to_list() == expected["player_id"].to_list() != []
    expect(page.locator("tbody tr .interval")).to_have_count(min(expected.height, 50))


def test_a_comparison_agrees_with_the_command(page, rated_home):
    page.fill("[name=search]", "kante")
    page.get_by_role("link", name="Simulated Kanté").click()
    page.fill("[name=compare]", "obrien")
    page.get_by_role("button", name="O'Brien").click()
    with Ratings(rated_home.root) as ratings:
        expected = ratings.compare("kante", "obrien")["p_a_is_better"].item()
    assert int(page.locator("#compared td").last.inner_text().rstrip("%")) == pytest.approx(100 * expected, abs=0.6)


def test_names_stay_text(page):
    for name in AWKWARD_NAMES[:4]:
        page.goto(page.url.split("#")[0] + "#/shortlist")
        page.fill("[name=search]", name)
        page.get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(name)
    page.get_by_role("link", name="Shortlist").click()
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
    assert [
        word for word in ("Oldest age", "Age", "Shots", "xG models", "undefined", "NaN", "null") if word in text
    ] == []


def test_one_match_is_enough_for_every_page(chromium, tmp_path):
    home = Home.locate(tmp_path).create()
    formats.write_files(formats.opta(), home.landing)
    refresh(home)
    with opened(chromium, home) as page:
        text = " ".join(page.inner_text("main") for _ in every_page(page, home))
    assert "Too few matches to tune on" in text
    assert "NaN" not in text
