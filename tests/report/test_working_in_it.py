"""Everyday jobs in the report, on a wide screen and on a phone."""

import html

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.support.homes import NAMESAKES, awkward_tables
from tests.support.opinions import with_prefix
from tests.support.pages import visit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]
HOST = "tables:Simulated Club 1-01"


def names(page):
    return page.locator("tbody td:first-child a").all_inner_texts()


def is_in_view(page, cell):
    box = cell.bounding_box()
    return cell.is_visible() and box["x"] >= 0 and box["x"] + box["width"] <= page.viewport_size["width"]


def test_choices_survive_a_reload_back_and_sharing(page):
    page.select_option("[name=position]", "CB")
    page.fill("[name=minutes]", "")
    page.fill("[name=search]", "player")
    page.check("[name=stopped]")
    page.get_by_role("button", name="Player", exact=True).click()
    listed, shared = names(page), page.url
    assert listed == sorted(listed) != []
    page.reload()
    expect(page.locator("[name=minutes]")).to_have_value("")
    assert names(page) == listed
    page.get_by_role("link", name=listed[0]).click()
    expect(page.locator("h1")).to_have_text(listed[0])
    page.go_back()
    expect(page.locator("[name=position]")).to_have_value("CB")
    assert names(page) == listed
    page.goto("about:blank")
    page.goto(shared)
    expect(page.locator("[name=stopped]")).to_be_checked()
    assert names(page) == listed


def test_search_finds_the_very_name_any_letter_and_clubs_and_owns_up_to_filters(page, ratings):
    visit(page, "shortlist", stopped="yes")
    for typed, first in {
        "sim": "Sim",
        "Łukasz": "Simulated Łukasz",
        "lukasz": "Simulated Łukasz",
        "kovač": "Simulated Kovač",
    }.items():
        page.fill("[name=search]", typed)
        assert names(page)[0] == first
    page.fill("[name=search]", "club 1-10")
    expect(page.locator("#notices")).to_contain_text("Simulated Club 1-10 (Simulated League 2)")
    page.fill("[name=search]", "kante")
    page.fill("[name=minutes]", "99999")
    expect(page.locator("#notices")).to_contain_text("The filters hide Simulated Kanté")
    page.get_by_role("button", name="Lift the filters").click()
    assert names(page) == ["Simulated Kanté"]


def test_clubs_are_listed_and_namesakes_stay_apart(page, ratings):
    page.get_by_role("link", name="Clubs", exact=True).click()
    expect(page.locator("tbody tr")).to_have_count(30)
    for club in NAMESAKES:
        visit(page, "shortlist", club=club)
        assert names(page) == ratings.top(club=club)["name"].to_list()


def test_a_comparison_shows_its_answer_its_chart_and_the_moves_and_keeps_the_focus(page, ratings):
    history = ratings.table("rating_history").filter(model="impact").sort("rating_date")
    moves = history.group_by("player_id").agg(moves=pl.col("team_id").rle_id().max())
    mover = (
        ratings.top()
        .join(moves, on="player_id", maintain_order="left")
        .filter(pl.col("moves") > 0, pl.col("name").str.contains("Player"))
        .row(0, named=True)
    )
    visit(page, "compare", year=2)
    for typed in (mover["name"], "obrien"):
        page.fill("[name=compare]", typed)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Remove").last).to_contain_text(typed[-4:])
        expect(page.locator("[name=compare]")).to_be_focused()
    page.reload()
    page.wait_for_selector("main[data-page=compare]")
    answer, expected = page.locator("#compared td").last, ratings.compare(mover["player_id"], "obrien", years=2)[-1]
    assert int(answer.inner_text().rstrip("%")) == pytest.approx(100 * expected["p_a_is_better"].item(), abs=0.6)
    assert is_in_view(page, answer)
    expect(page.locator(".legend .traces")).to_have_count(2)
    marked = page.evaluate(
        "document.querySelector('.js-plotly-plot').data.find((trace) => trace.meta === 'moves').text"
    )
    assert (len(marked), marked[-1]) == (mover["moves"], html.escape(mover["team"], quote=False))


def test_an_age_is_visible_and_sorting_keeps_the_focus(page, ratings):
    assert str(ratings.top()["age"][0]) in page.locator("tbody tr").first.inner_text().replace(",", " ").split()
    (heading := page.get_by_role("button", name="Impact")).focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(heading).to_be_focused()
    assert names(page)[0] == ratings.top()["name"][-1]


def test_from_a_weak_role_to_a_brief_as_the_commands_go(page, ratings):
    visit(page, "club", HOST)
    expect(page.locator(".verdict")).to_contain_text(
        f"({ratings.squad(HOST).roles.filter('is_weakest')['role'].item()})"
    )
    page.get_by_role("link", name="Who could replace").click()
    page.fill("[name=budget]", "8")
    page.select_option("[name=years]", "4")
    expected = ratings.replace(page.inner_text("h1").removeprefix("Replacing "), budget=8e6, years=4, limit=20)
    assert names(page) == expected["name"].to_list()
    expect(chance := page.locator("#candidates tbody tr").first.get_by_role("link").last).to_contain_text("%")
    assert int(chance.inner_text().rstrip("%")) == pytest.approx(100 * expected["p_upgrade"][0], abs=0.6)
    assert is_in_view(page, chance)
    chance.click()
    expect(page.locator("#brief .verdict")).to_contain_text(f"{abs(expected['points'][0]):.1f} points over 4 seasons")
    visit(page, "brief", expected["player_id"][0], **{"for": HOST})
    expect(page.locator("#brief .verdict")).to_contain_text(
        ratings.lineup(HOST, expected["player_id"][0])["player_out"].item()
    )


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_commands_brief_prints_on_one_sheet(chromium, ratings, paper):
    page = chromium.new_page(offline=True)
    page.set_content(ratings.brief(ratings.top(league="league 2", min_minutes=0).sort("minutes")["player_id"][0], HOST))
    assert b"/Count 1\n" in page.pdf(format=paper)


def test_the_trust_page_gives_a_verdict_its_terms_and_large_gaps(page, ratings):
    visit(page, "trust")
    base_rate = ratings.table("backtest_scores").filter(scope="all", model="base_rate")["brier_gap_low"].item()
    expect(page.locator("#verdict")).to_contain_text(
        "clearly better than Base rates" if base_rate > 0 else "with Base rates"
    )
    expect(page.locator("dt", has_text="Brier score")).to_be_visible()
    assert max(bar.bounding_box()["width"] for bar in page.locator(".errorbar path").all()) > 60


def test_a_few_minutes_are_only_a_guess_with_no_rates(page, ratings):
    visit(page, "player", ratings.top(min_minutes=0).sort("minutes")["player_id"][0])
    expect(page.locator(".caution").first).to_contain_text("only a guess")
    assert [words for words in ("very likely", "On and off", "tell apart") if words in page.inner_text("main")] == []


def test_a_match_shows_stoppage_time_red_cards_and_both_players_of_a_substitution(page, ratings):
    recent, players = (
        ratings.query("recent_matches", days=730),
        dict(ratings.table("players").select("player_id", "name").rows()),
    )
    events = with_prefix(awkward_tables()["events"])
    alone = events.join(recent, on="match_id", maintain_order="left").filter(pl.len().over("match_id", "minute") == 1)
    goal, card, change = (
        alone.filter(**each).row(0, named=True)
        for each in ({"minute": "90+3", "type": "goal"}, {"type": "red_card"}, {"type": "substitution"})
    )
    for event, words in ((goal, "Goal"), (card, "Red card"), (change, f"{players[change['player_in_id']]}, for ")):
        visit(page, "match", event["match_id"])
        line = page.locator("tr", has_text=words).filter(has_text=players[event["player_id"]]).last
        expect(line).to_contain_text(f"{event['minute']}′")


@pytest.mark.parametrize(
    ("bad", "words"),
    [("player/kante", "Did you mean Simulated Kanté"), ("player/%E0%A4%A", "no player"), ("constructor", "no page")],
)
def test_a_bad_address_gets_a_helpful_page(page, bad, words):
    page.goto(f"{page.url}#/{bad}")
    expect(page.locator("main")).to_contain_text(words)
    page.locator("main").get_by_role("link", name="players").click()
    expect(page.locator("h1")).to_have_text("Shortlist")
