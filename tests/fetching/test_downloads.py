"""The download layer, and the sources that are plain files."""

import email.utils
import gzip
import json
import time

import pytest

from pm_pipeline.fetching import downloader, transfermarkt, wyscout
from tests.support import formats
from tests.support.homes import read_folder
from tests.support.site import site

EVENTS, WEB_PAGE = "14464685", "<!DOCTYPE html><p>Did you mean E1.csv?"
WYSCOUT = {str(number): f"all of {name}" for name, number in wyscout.FILES.items()}
WHOLE = {f"wyscout/{name}": f"all of {name}".encode() for name in wyscout.FILES}


@pytest.mark.parametrize(
    "fault",
    [
        {"cut": 5},
        {"status": 503},
        {"status": 499},
        {"status": 200, "body": ""},
        {"body": '[{"cut'},
        {"body": "PK\3\4 cut"},
    ],
)
def test_a_passing_fault_is_outlasted(host, fault):
    host.files, host.faults = WYSCOUT, {EVENTS: [fault] * 2}
    assert "CC BY 4.0" in host.fetch("wyscout").err
    assert host.landed() == WHOLE


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"cut": 5}, "complete message body"),
        ({"status": 403}, "refuses"),
        ({"status": 404}, "answered 404"),
        ({"body": WEB_PAGE}, "a web page"),
        ({"body": gzip.compress(b"rows" * 100)[:-9]}, "damaged"),
        ({"status": 429, "headers": {"Retry-After": "3600"}}, "a pause of 60 minutes"),
    ],
)
def test_a_lasting_fault_leaves_no_part_says_how_to_go_on_and_is_resumed(host, fault, cause):
    host.files, host.faults = WYSCOUT, {EVENTS: [fault] * downloader.ATTEMPTS}
    failed = host.fetch("wyscout")
    assert failed.status == 1
    assert all(words in failed.err for words in (cause, "by hand", str(host.home.landing / "wyscout")))
    assert len(host.landed()) == 3
    host.faults = {}
    assert (host.fetch("wyscout").status, host.asked, host.landed()) == (0, [EVENTS], WHOLE)


@pytest.mark.parametrize("as_a_time", [False, True])
def test_retry_after_is_obeyed(host, as_a_time):
    wait = email.utils.formatdate(time.time() + 100, usegmt=True) if as_a_time else "100"
    host.files, host.faults = WYSCOUT, {EVENTS: [{"status": 429, "headers": {"Retry-After": wait}}]}
    host.fetch("wyscout")
    assert (sum(host.pauses), host.landed()) == (pytest.approx(95, abs=5), WHOLE)


def test_a_host_that_refuses_gives_way_to_the_next(host):
    host.files = WYSCOUT
    with site() as refusing:
        refusing.faults = {path: [{"status": 403}] for path in WYSCOUT}
        host.fetch("wyscout", "--base-url", refusing.url)
    assert (len(refusing.asked), host.landed()) == (1, WHOLE)


def test_statsbomb_is_listed_and_then_fetched_by_season_with_its_terms(host, tmp_path):
    files = formats.statsbomb()
    files["matches/1/1.json"] = json.dumps(json.loads(files["matches/1/1.json"])[:1])
    cup = {"competition_id": 1, "country_name": "Nowhere", "competition_name": "Simulated Cup"}
    seasons = [cup | {"season_id": 1, "season_name": "2023/2024"}, cup | {"season_id": 2, "season_name": "2022/2023"}]
    host.files = files | {"competitions.json": json.dumps(seasons)}
    listing = host.fetch("statsbomb")
    assert "2022/2023" in listing.out
    assert "no redistribution" in listing.err
    host.fetch("statsbomb", "--competition", "simulated cup", "--season", "2023-24")
    catalogue, frames = read_folder(host.home.landing, tmp_path / "other")
    assert (frames["matches"]["match_id"].to_list(), catalogue.problems) == (["statsbomb:7"], [])


def odds_of(division, matches=1):
    return "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\n" + f"{division},09/08/2019,A,B,1,0\n" * matches


@pytest.mark.parametrize(
    "missing",
    [
        {"status": 404},
        {"status": 300, "body": WEB_PAGE},
        {"body": WEB_PAGE},
        {"status": 301, "headers": {"Location": "/1920/E0.csv"}},
        {"body": odds_of("E0")},
    ],
)
def test_odds_that_the_host_lacks_are_passed_by(host, missing):
    host.files, host.faults = {"1920/E0.csv": odds_of("E0")}, {"1920/D9.csv": [missing] * 2}
    fetched = host.fetch("odds", "--division", "d9", "--division", "e0", "--season", "2019/20")
    assert (fetched.status, host.landed()) == (0, {"odds/1920/E0.csv": odds_of("E0").encode()})
    assert "1920/D9.csv" in fetched.out
    assert "none of these" in host.fetch("odds", "--division", "D9", "--season", "2019-20").err
    assert "is not one of" in host.fetch("odds", "--division", "../x").err


def test_odds_are_final_only_if_they_were_fetched_after_their_season(host):
    arguments = ("odds", "--division", "E0", "--season", "2019-20")
    host.files = {"1920/E0.csv": odds_of("E0")}
    host.fetch(*arguments)
    host.fetched_on("2020-07-01")
    host.files = {"1920/E0.csv": odds_of("E0", 2)}
    host.fetch(*arguments)
    assert host.landed() == {"odds/1920/E0.csv": odds_of("E0", 2).encode()}
    assert (host.fetch(*arguments).status, host.asked) == (0, [])
    (host.home.landing / "odds/1920/E0.csv").write_text(odds_of("E1"))
    host.fetch(*arguments)
    assert host.landed() == {"odds/1920/E0.csv": odds_of("E0", 2).encode()}


def test_transfermarkt_sends_only_the_tables_that_changed_or_were_damaged_here(host):
    host.files = {
        f"{table}.csv.gz": gzip.compress(table.encode()) for table in transfermarkt.TABLES if table != "clubs"
    }
    assert "last 4 seasons" in host.fetch("transfermarkt").out
    host.files["games.csv.gz"] = gzip.compress(b"more games")
    (host.home.landing / "transfermarkt/players.csv.gz").write_text("damaged")
    host.fetch("transfermarkt")
    assert host.sent == ["players.csv.gz", "games.csv.gz"]
    assert host.landed() == {f"transfermarkt/{name}": content for name, content in host.files.items()}


@pytest.mark.parametrize(
    ("arguments", "choice"),
    [
        ([], (None, None, 4)),
        (["--all"], (None, None, None)),
        (["--no-matches"], ((), None, None)),
        (["--competition", "GB1", "--competition", "CL"], (("GB1", "CL"), None, 4)),
        (["--season", "24/25"], (None, ("2024-25",), None)),
    ],
)
def test_the_choice_of_transfermarkts_matches_is_remembered(host, arguments, choice):
    host.files = {f"{table}.csv.gz": gzip.compress(table.encode()) for table in transfermarkt.TABLES}
    host.fetch("transfermarkt", *arguments)
    host.fetch("transfermarkt")
    assert tuple(host.home.settings().transfermarkt.model_dump().values()) == choice


def test_only_named_sources_are_fetched_and_one_that_fails_stops_no_other(host, command):
    assert "No source is named" in command("fetch", "all", home=host.home).err
    mirrors = dict.fromkeys(("transfermarkt", "espn", "api_football", "odds"), host.url)
    host.home.create().remember("fetch", {"transfermarkt": True, "odds": ["E0"], "mirrors": mirrors})
    host.files = {"1718/E0.csv": odds_of("E0")}
    fetched = command("fetch", "all", home=host.home)
    assert (fetched.status, list(host.landed())) == (1, ["odds/1718/E0.csv"])
    assert all(path.endswith(("E0.csv", "competitions.csv.gz")) for path in host.asked)
