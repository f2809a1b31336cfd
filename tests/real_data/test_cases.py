"""Small inputs in real formats, each with one fault, and what they must give."""

import datetime as dt

import pytest

from pm_pipeline.feeds.discovery.catalogue import REFERENCE
from pm_pipeline.home import Home
from pm_pipeline.linking.overrides import read_overrides
from tests.support.homes import checked, read_folder

CASES = {
    "mistyped-year": {"accepted": 3, "rejected": 1},
    "yy-mm-dd": {"accepted": 2, "first": dt.date(2023, 8, 13)},
    "fixture-tbd": {"accepted": 2, "waiting": 1},
    "same-club-name": {"accepted": 4, "clubs": 6},
    "player-ids-restart": {"players": 72},  # each folder has 36 names
    "league-accent-merge": {"leagues": 2},
    "one-side-shots": {"accepted": 4, "shots": 0},
    "understat-doubled-rows": {"shots": 2},
    "substitution-under-another-word": {"players": 24},
    "off-without-on": {"manpower": {0}, "players": 23},
    "red-card-ignored": {"manpower": {0, -1}},
    "opta-rescinded-red": {"manpower": {0, -1}},
    "half-in-its-own-column": {"minutes": 93},
    "quiet-extra-time": {"minutes": 120},
    "phantom-extra-time": {"minutes": 93},
    "abandoned": {"accepted": 0, "rejected": 1},
    "huge-minute": {"accepted": 0, "rejected": 1},
    "statsbomb-neutral-final": {"neutral": [True]},
    "statsperform-international-cup": {"waiting": 4, "in leagues": 0},
    "position-codes": {"positions": {"GK", "DF", "MF", "FW"}},
    "odds-stray-cell": {"prices": 3},
    "odds-ht-at-columns": {"prices": 1},
    "fifa-coaches": {"listed": ["unrecognised"]},
    "statsbomb-unlisted-events-file": {"accepted": 1, "listed": ["note"]},
    "understat-soccerdata-cache": {"accepted": 1},
    "understat-understatapi-parts": {"accepted": 1},
    "statsperform-ma1-list": {"waiting": 2},
    "match-id-with-hyphen": {"accepted": 1},
}


@pytest.mark.parametrize("case", CASES)
def test_a_case_gives_its_right_result(case, real_data, tmp_path):
    catalogue, frames = read_folder(real_data / "cases" / case, tmp_path)
    frames, home = checked(frames), Home.locate(tmp_path)
    matches = frames["matches"]
    listed = [
        row
        for key in catalogue.partitions
        for feed in catalogue.read_parts(home, key)
        for row in feed.listed_matches.to_dicts()
    ]
    found = {
        "accepted": matches.height,
        "rejected": frames["rejected_matches"].height,
        "waiting": frames["waiting_matches"].height,
        "first": matches["date"].min(),
        "leagues": matches["league"].n_unique(),
        "clubs": len({*matches["home_team_id"], *matches["away_team_id"]}),
        "players": frames["appearances"]["player_id"].n_unique(),
        "positions": set(frames["appearances"]["position"]),
        "shots": frames["placed_shots"].height,
        "manpower": set(frames["stints"]["manpower"]),
        "minutes": frames["stints"]["minutes"].sum(),
        "neutral": [row["is_neutral"] for row in listed],
        "in leagues": sum(row["kind"] == "league" for row in listed),
        "prices": sum(feed.odds_rows.height for feed in catalogue.read_parts(home, REFERENCE)),
        "listed": [level for level, _, _ in catalogue.problems],
    }
    assert catalogue.errors == []
    assert {name: found[name] for name in CASES[case]} == CASES[case]


@pytest.mark.parametrize(
    ("folder", "name"), [("cp1251", "Иван Петров"), ("cp1254", "Çağrı Şahin"), ("utf-8", "José Müller")]
)
def test_code_pages(folder, name, real_data, tmp_path):
    assert name in read_folder(real_data / "cases" / "code-pages" / folder, tmp_path)[1]["people"]["name"]


def test_a_mistyped_link_renames_nobody(real_data, tmp_path):
    folder = real_data / "cases" / "links-typo"
    frames = checked(read_folder(folder, tmp_path)[1], read_overrides(folder / "links.csv"))
    assert (frames["links"].height, "tables:ashh1" in frames["link_notes"]["note"].item()) == (0, True)


@pytest.mark.slow
def test_an_odd_minute_loses_no_season(real_data, tmp_path):
    catalogue, frames = read_folder(real_data / "brazil", tmp_path)
    frames = checked(frames)
    assert (catalogue.errors, frames["matches"].height, frames["placed_shots"].height) == ([], 16_799, 0)
