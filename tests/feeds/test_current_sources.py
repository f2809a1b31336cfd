"""What ESPN, API-Football, Wyscout's API and soccerdata's folders do that the scripted match does not show."""

import json

import pytest

from tests.support import formats
from tests.support.current_formats import (
    api_football_answer,
    api_football_fixture,
    espn_fixture,
    espn_scoreboard,
    espn_summary,
)
from tests.support.homes import read_folder

WEB_PAGE = "<!DOCTYPE html><title>Too many requests</title>"


@pytest.fixture
def read(tmp_path):
    def frames(*documents, **named):
        files = {f"{number}.json": each for number, each in enumerate(documents)} | named
        texts = {name: each if isinstance(each, str) else json.dumps(each) for name, each in files.items()}
        catalogue, found = read_folder(formats.write_files(texts, tmp_path / "in"), tmp_path / "home")
        assert catalogue.errors == []
        return found | {"problems": catalogue.problems}

    return frames


def test_a_cache_holds_a_match_at_several_times_and_the_finished_one_counts(read):
    live = espn_summary("7", "2024-03-02", "STATUS_IN_PROGRESS")
    moved = [espn_fixture("8", "2024-03-09", "STATUS_POSTPONED"), espn_fixture("8", "2024-04-09", "STATUS_SCHEDULED")]
    found = read(espn_summary(), live, *map(espn_scoreboard, moved), espn_scoreboard(), **{"Summary_9.json": WEB_PAGE})
    assert found["matches"]["match_id"].to_list() == ["espn:7"]
    assert [(each, str(day)) for each, day in found["waiting_matches"]["match_id", "date"].rows()] == [
        ("espn:8", "2024-04-09")
    ]
    assert [level for level, _, _ in found["problems"]] == ["unrecognised"]


def test_a_commentary_of_goals_alone_gives_no_shots(read):
    summary = espn_summary()
    summary["commentary"] = [each for each in summary["commentary"] if each["text"].startswith("Goal!")]
    found = read(summary)
    assert (found["matches"].height, found["placed_shots"].height, found["match_findings"].height) == (1, 0, 0)


def test_a_commentary_that_lacks_shots_of_the_box_score_gives_none(read):
    totals = {"team": {"id": "1"}, "statistics": [{"name": "totalShots", "displayValue": "14"}]}
    found = read(espn_summary() | {"boxscore": {"teams": [totals]}})
    assert found["placed_shots"].is_empty()
    assert found["match_findings"]["reason"].item() == "the commentary lists 2 of the home side's 14 shots"


@pytest.mark.parametrize(
    ("place", "expected"), [((0.23, 0.4), (0.885, 0.4)), ((88.5, 60), (0.885, 0.4)), ((0, 0), (0.898, 0.548))]
)
def test_both_of_espns_scales_and_a_shot_without_coordinates(read, place, expected):
    summary = espn_summary()
    for each in summary["commentary"]:
        each["play"] |= dict(zip(("fieldPositionX", "fieldPositionY"), place, strict=True))
    assert read(summary)["placed_shots"].select("x", "y").row(0) == pytest.approx(expected)


def test_api_footballs_players_without_ids_are_followed_by_name(read):
    text = api_football_answer([api_football_fixture()])
    for player in (102, 112):
        text = text.replace(f'{{"id": {player}}}', f'{{"id": null, "name": "Simulated Müller {player}"}}')
        text = text.replace(f'"id": {player},', '"id": null,')
    spells = read(text)["appearances"].select("player_id", "first_stint", "last_stint").rows()
    assert {("api-football:1-simulated-muller-102", 1, 1), ("api-football:1-simulated-muller-112", 2, 5)} <= set(spells)


def test_api_footballs_statuses(read):
    statuses = {1: "NS", 2: "FT", 3: "AWD", 4: "CANC"}
    found = read(
        api_football_answer(
            [api_football_fixture(each, status=status, has_play=False) for each, status in statuses.items()]
        ),
        api_football_answer([api_football_fixture(5) | {"lineups": []}]),
        api_football_answer([], errors={"plan": "Free plans do not have access to this season"}),
    )
    assert found["waiting_matches"]["match_id"].to_list() == ["api-football:1", "api-football:2"]
    assert found["rejected_matches"]["reason"].to_list() == [
        "it was awarded, and not played out",
        "API-Football gives no line-ups for it",
    ]


def test_a_league_of_the_calendar_year_has_one_name_for_all_its_matches(read):
    spring, autumn = api_football_fixture(6, "2023-04-01", "FT", False), api_football_fixture(7, "2023-10-01")
    found = read(api_football_answer([spring]), api_football_answer([autumn]))
    assert (found["matches"]["season"].item(), found["waiting_matches"]["season"].item()) == ("2023", "2023")


def test_wyscouts_match_may_lie_in_a_file_of_its_own(read):
    document = json.loads(formats.wyscout_api()["7.json"])
    found = read({"events": document["events"]}, document["match"])
    assert found["matches"].select("home_team", "home_goals").rows() == [("Simulated Rovers", 2)]
    assert found["placed_shots"]["provider_xg"][0] == 0.25


@pytest.mark.parametrize("suffix", ["", "Data"], ids=["from 1.9", "earlier"])
def test_soccerdatas_understat_folder(read, suffix):
    league, match = map(json.loads, formats.understat().values())
    found = read(
        **{
            "leagues.json": {f"stat{suffix}": [{"league_id": "2", "league": "Serie A"}]},
            "league_2_season_2023.json": {f"dates{suffix}": league["dates"]},
            "match_7.json": {f"{part}{suffix}": content for part, content in match.items()} | {"tmpl": {"home": "<b>"}},
            "match_8.json": WEB_PAGE,
        }
    )
    assert found["matches"].select("league", "season").rows() == [("Italy Serie A", "2023-24")]


def test_an_api_football_event_without_an_id_goes_by_the_line_ups_name(read):
    text = api_football_answer([api_football_fixture()]).replace(
        '{"id": 204}', '{"id": null, "name": "Simulated Müller 204"}'
    )
    assert "api-football:204" in read(text)["dismissals"]["player_id"]
