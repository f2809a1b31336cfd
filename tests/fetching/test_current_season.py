"""Following a season at ESPN and at API-Football."""

import datetime as dt
import json

import pytest

from pm_pipeline.fetching import api_football, espn
from tests.support.current_formats import (
    api_football_answer,
    api_football_fixture,
    espn_fixture,
    espn_scoreboard,
    espn_summary,
)
from tests.support.homes import read_folder

KEY = "k3y-0f-the-us3r"


@pytest.fixture
def today(host, monkeypatch):
    """Sets the day, after dating the files with the one before."""
    days = []

    def begin(day):
        if days:
            host.fetched_on(days[-1])
        days.append(day)
        for module in (espn, api_football):
            monkeypatch.setattr(module, "now", lambda: dt.datetime.fromisoformat(f"{day}T20:00Z"))

    return begin


def standing(host, tmp_path):
    catalogue, frames = read_folder(host.home.landing, tmp_path / "other")
    assert catalogue.problems == []
    return [[each.partition(":")[2] for each in frames[name]["match_id"]] for name in ("matches", "waiting_matches")]


def serve_espn(host, day, matches):
    """`matches` has each one's day and status."""
    calendar = sorted({when for when, _ in matches.values()})
    host.files = {f"sim.cup/summary?event={each}": json.dumps(espn_summary(each, *matches[each])) for each in matches}
    for when in [*calendar, day]:
        listed = [espn_fixture(each, *matches[each]) for each in matches if matches[each][0] == when]
        board = espn_scoreboard(*listed, calendar=calendar)
        host.files[f"sim.cup/scoreboard?dates={when.replace('-', '')}"] = json.dumps(board)


def test_espn_is_asked_only_for_what_is_new_or_was_unfinished(host, today, tmp_path):
    def fetch(day):
        today(day)
        serve_espn(host, day, matches)
        assert "unofficial" in host.fetch("espn", "--league", "sim.cup").err
        return [path.rpartition("=")[2] for path in host.asked]

    over, live, coming = "STATUS_FINAL_PEN", "STATUS_IN_PROGRESS", "STATUS_SCHEDULED"
    matches = {"1": ("2024-03-02", over), "2": ("2024-03-09", live), "3": ("2024-04-06", coming)}
    assert fetch("2024-03-09") == ["20240309", "20240302", "1", "20240309", "20240406"]
    assert standing(host, tmp_path) == [["1"], ["2", "3"]]
    assert min(host.pauses[1:]) >= 0.25
    matches["2"] = ("2024-03-09", over)
    assert fetch("2024-03-10") == ["20240310", "20240309", "2"]
    assert fetch("2024-03-11") == ["20240311"]
    matches["3"] = ("2024-03-30", coming)
    assert fetch("2024-03-12") == ["20240312", "20240330"]
    assert standing(host, tmp_path) == [["1", "2"], ["3"]]
    assert read_folder(host.home.landing, tmp_path / "other")[1]["waiting_matches"]["date"].item() == dt.date(
        2024, 3, 30
    )


@pytest.mark.parametrize("fault", [{"status": 404}, {"body": '{"code": 400}'}, {"body": "<html>"}])
def test_a_summary_that_fails_waits_for_the_next_fetch(host, today, fault, tmp_path):
    today("2024-03-10")
    serve_espn(host, "2024-03-10", dict.fromkeys("12", ("2024-03-02", "STATUS_FINAL_PEN")))
    host.faults = {"sim.cup/summary?event=1": [fault]}
    assert "left for the next fetch" in host.fetch("espn", "--league", "sim.cup").out
    assert standing(host, tmp_path) == [["2"], ["1"]]
    host.fetch("espn", "--league", "sim.cup")
    assert standing(host, tmp_path) == [["1", "2"], []]


def test_a_tournaments_stages_are_asked_for_by_month_and_a_past_season_only_once(host, tmp_path):
    board = espn_scoreboard()
    board["leagues"][0]["calendar"] = [{"startDate": "2024-03-01T04:00Z", "endDate": "2024-04-30T04:00Z"}]
    host.files = {
        "sim.cup/scoreboard?dates=20231001": json.dumps(board),
        "sim.cup/scoreboard?dates=202403&limit=500": json.dumps(espn_scoreboard(espn_fixture(), {})),
        "sim.cup/scoreboard?dates=202404&limit=500": json.dumps(espn_scoreboard()),
        "sim.cup/summary?event=7": json.dumps(espn_summary()),
    }
    for _ in range(2):
        host.fetch("espn", "--league", "sim.cup", "--season", "2023-24")
    assert (host.asked, standing(host, tmp_path)) == ([], [["7"], []])
    assert "is not one of" in host.fetch("espn", "--league", "../x").err


@pytest.mark.parametrize("fault", [{"status": 404}, {"body": json.dumps(espn_scoreboard())}])
def test_a_bad_day_or_league_stops_no_other_and_is_asked_for_again(host, today, fault, tmp_path):
    today("2024-03-10")
    serve_espn(host, "2024-03-10", {"1": ("2024-03-02", "STATUS_FINAL_PEN"), "2": ("2024-03-09", "STATUS_FINAL_PEN")})
    host.faults = {"sim.cup/scoreboard?dates=20240302": [fault]}
    assert "no.such" in host.fetch("espn", "--league", "no.such", "--league", "sim.cup").err
    assert standing(host, tmp_path)[0] == ["2"]
    today("2024-03-10")
    host.fetch("espn", "--league", "sim.cup")
    assert standing(host, tmp_path)[0] == ["1", "2"]


def test_the_end_of_a_season_is_fetched_after_the_next_has_begun(host, today, tmp_path):
    today("2024-03-01")
    serve_espn(host, "2024-03-01", {"1": ("2024-03-02", "STATUS_SCHEDULED")})
    host.fetch("espn", "--league", "sim.cup")
    today("2024-08-01")
    serve_espn(host, "2024-08-01", {"1": ("2024-03-02", "STATUS_FINAL_PEN")})
    host.files["sim.cup/scoreboard?dates=20240801"] = json.dumps(espn_scoreboard()).replace("2023", "2024")
    host.fetch("espn", "--league", "sim.cup")
    assert standing(host, tmp_path) == [["1"], []]


@pytest.fixture
def season(host, today, monkeypatch):
    """Three finished matches, a coming one, and two pages of players."""
    monkeypatch.setenv(api_football.KEY_VARIABLE, f" {KEY}\n")
    today("2024-03-10")
    listed = [api_football_fixture(each, has_play=False) for each in (1, 2, 3)]
    person = {"player": {"id": 109, "name": "S. Müller", "birth": {"date": "2000-01-01"}}}
    host.files = {
        "fixtures?league=1&season=2024": api_football_answer([]),
        "fixtures?league=1&season=2023": api_football_answer(
            [*listed, api_football_fixture(4, "2024-04-06", "NS", False)]
        ),
        "fixtures?ids=1-2-3": api_football_answer([api_football_fixture(each) for each in (1, 2, 3)]),
        "fixtures?ids=2-3": api_football_answer([api_football_fixture(each) for each in (2, 3)]),
        **{f"fixtures?id={each}": api_football_answer([api_football_fixture(each)]) for each in (1, 2, 3)},
        **{
            f"players?league=1&season=2023&page={page}": api_football_answer([person], "players", pages=2)
            for page in (1, 2)
        },
    }

    def fetch():
        fetched = host.fetch("api-football", "--league", "1")
        written = b"".join(path.read_bytes() for path in host.home.root.rglob("*") if path.is_file())
        assert KEY not in fetched.out + fetched.err + written.decode() + "".join(host.asked)
        return fetched

    return fetch


def refusal(**errors):
    return {"body": api_football_answer([], errors=errors)}


def test_api_football_is_fetched_in_batches_and_then_only_listed(host, season, tmp_path):
    assert (season().status, len(host.asked), host.headers[0]["x-apisports-key"]) == (0, 5, KEY)
    assert standing(host, tmp_path) == [["1", "2", "3"], ["4"]]
    season()
    assert all(path.startswith("fixtures?league") for path in host.asked)


@pytest.mark.parametrize(
    "at_the_quota",
    [
        {"fixtures?id=1": [{"headers": {"x-ratelimit-requests-remaining": "0"}}]},
        {"fixtures?id=2": [refusal(requests="Limit")]},
    ],
)
def test_a_free_key_asks_for_one_match_at_a_time_and_stops_at_its_quota(host, season, at_the_quota, tmp_path):
    host.faults = {"fixtures?ids=1-2-3": [refusal(plan="Free plans do not have access to the Ids parameter.")]}
    host.faults |= {path: list(faults) for path, faults in at_the_quota.items()}
    stopped = season()
    assert (stopped.status, "quota" in stopped.out, host.asked[-1] in at_the_quota) == (0, True, True)
    assert standing(host, tmp_path) == [["1"], ["2", "3", "4"]]
    season()
    assert "fixtures?ids=2-3" in host.asked
    assert standing(host, tmp_path) == [["1", "2", "3"], ["4"]]


@pytest.mark.parametrize(
    "fault", [refusal(rateLimit="Too many"), {"status": 429}, {"headers": {"X-RateLimit-Remaining": "0"}}]
)
def test_the_minutes_limit_is_waited_out(host, season, fault, tmp_path):
    host.faults = {"fixtures?ids=1-2-3": [fault]}
    season()
    assert (max(host.pauses), standing(host, tmp_path)[0]) == (pytest.approx(60), ["1", "2", "3"])


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (refusal(token=f"Invalid key {KEY}"), "Invalid key …"),
        (refusal(plan="Free plans do not have access to this season, try from 2022 to 2024."), "from 2022 to 2024"),
        ({"status": 302, "headers": {"Location": "/elsewhere"}}, "answered 302"),
        ({"body": api_football_answer([], get=KEY)}, "holds your key"),
    ],
)
def test_a_refusal_is_told_and_the_key_goes_nowhere_else(host, season, fault, words):
    host.faults = {"fixtures?league=1&season=2024": [fault]}
    refused = season()
    assert (refused.status, words in refused.err, len(host.asked), host.landed()) == (1, True, 1, {})


def test_without_a_key_nothing_is_asked(host, season, monkeypatch):
    monkeypatch.delenv(api_football.KEY_VARIABLE)
    assert (api_football.KEY_VARIABLE in season().err, host.asked) == (True, [])
