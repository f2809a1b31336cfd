"""The quirks of Transfermarkt's tables, on the scripted cup tie, which ends 2-2 and 2-0 on penalties."""

import datetime as dt
import gzip
import zipfile

import polars as pl
import pytest

from benchmarks.transfermarkt import as_published
from pm_pipeline.feeds.discovery.scan import needs_scan, scan
from pm_pipeline.home import Home
from tests.support.current_formats import transfermarkt, transfermarkt_rows
from tests.support.formats import write_files
from tests.support.homes import read_folder, refresh, stints_of, table_of


@pytest.fixture
def rows():
    return transfermarkt_rows()


@pytest.fixture
def read(rows, tmp_path):
    def frames():
        catalogue, found = read_folder(write_files(transfermarkt(rows), tmp_path / "in"), tmp_path / "home")
        assert catalogue.errors == []
        return found | {"notes": [message for _, _, message in catalogue.problems]}

    return frames


def drop(rows, table, **values):
    rows[table] = [row for row in rows[table] if not values.items() <= row.items()]


def event_of(rows, player):
    return next(row for row in rows["game_events"] if row["player_id"] == player)


def outcome(found):
    return found["matches"].select("home_goals", "away_goals").rows() or found["rejected_matches"]["reason"].item()


@pytest.mark.parametrize(
    ("score", "has_kicks", "game", "expected"),
    [
        ((4, 2), True, {}, [(2, 2)]),
        ((2, 2), True, {}, [(2, 2)]),  # an edition that leaves the shoot-out out of the score
        ((7, 6), True, {}, [(2, 2)]),  # only some kicks are listed
        ((7, 5), False, {}, [(2, 2)]),
        ((3, 2), False, {}, "its goals add up to 2-2, but the score is 3-2"),
        ((7, 5), False, {"round": "Group A"}, "its goals add up to 2-2, but the score is 7-5"),
        ((7, 5), False, {"round": "Semi-Finals 1st Leg"}, "its goals add up to 2-2, but the score is 7-5"),
    ],
)
def test_shoot_out_goals_leave_the_score(rows, read, score, has_kicks, game, expected):
    rows["games"][0] |= {"home_club_goals": score[0], "away_club_goals": score[1]} | game
    if not has_kicks:
        drop(rows, "game_events", type="Shootout")
    assert outcome(read()) == expected


def test_a_second_leg_can_go_to_penalties_without_being_level(rows, read):
    drop(rows, "game_events", type="Shootout")
    drop(rows, "game_events", type="Goals", player_id=212)
    rows["games"][0] |= {"home_club_goals": 5, "away_club_goals": 5, "round": "last 16 2nd leg"}
    found = read()
    assert outcome(found) == [(2, 1)]
    assert "a shoot-out of 3-4" in found["match_findings"]["reason"].item()


def test_missed_and_saved_kicks_count_for_nothing(rows, read):
    kick = {"game_id": 7, "minute": -1, "type": "Shootout", "club_id": 2, "player_id": 203}
    rows["game_events"] += [kick | {"description": words} for words in (", Saved", ", Missed")]
    found = read()
    assert (outcome(found), found["match_findings"].height) == ([(2, 2)], 0)


@pytest.mark.parametrize(("player", "what"), [(109, "goal"), (102, "substitution"), (204, "red card")])
def test_an_unknown_minute_rejects_the_match_if_it_matters(rows, read, player, what):
    event_of(rows, player)["minute"] = -1
    assert outcome(read()) == f"the minute of one {what} is not known"


def test_doubled_rows_count_once(rows, read):
    rows["game_lineups"] += [rows["game_lineups"][3], rows["game_lineups"][4] | {"type": "substitutes"}]
    rows["game_events"].append(event_of(rows, 109))
    rows["games"] *= 2
    found = read()
    assert (outcome(found), found["appearances"].height) == ([(2, 2)], 25)


def test_a_player_missing_from_the_players_table_keeps_his_name_and_the_others_gain_their_facts(rows, read):
    facts = {"name": "Simulated Nine", "date_of_birth": "1999-01-02 00:00:00", "sub_position": "Defensive Midfield"}
    rows["players"] = [{"player_id": 109} | facts]
    found = read()
    people = found["people"].select("player_id", "name", "birth_date").rows_by_key("player_id", unique=True)
    assert people["transfermarkt:109"] == ("Simulated Nine", dt.date(1999, 1, 2))
    assert people["transfermarkt:110"] == ("Simulated Müller 110", None)
    assert found["appearances"].filter(player_id="transfermarkt:109")["role"].item() == "DM"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Centre-Back", ("DF", "CB")),
        ("Left-Back", ("DF", "FB")),
        ("Defender", ("DF", None)),
        ("midfield", ("MF", None)),
        ("Attack", ("FW", None)),
        ("Right Midfield", ("MF", "W")),
        ("Attacking Midfield", ("MF", "AM")),
        ("Left Winger", ("FW", "W")),
        ("Second Striker", ("FW", "CF")),
    ],
)
def test_positions(rows, read, written, expected):
    rows["game_lineups"][4]["position"] = written
    assert read()["appearances"].filter(player_id="transfermarkt:105").select("position", "role").row(0) == expected


def test_a_world_cup_is_named_for_the_year_it_is_played_in_and_is_on_neutral_ground(rows, read):
    del rows["competitions"]
    rows["games"][0] |= {"competition_id": "FIWC", "season": 2009, "date": "2010-06-26"}
    rows["games"][0]["competition_type"] = "national_team_competition"
    assert read()["matches"].select("league", "season", "kind", "is_neutral").row(0) == (
        "World Cup",
        "2010",
        "international",
        True,
    )


def test_a_league_of_the_calendar_year_is_named_for_it(rows, read):
    unplayed = rows["games"][0] | {"home_club_goals": None, "away_club_goals": None}
    rows["games"] += [unplayed | {"game_id": 8 + day, "date": f"2024-10-{day + 1:02d}"} for day in range(5)]
    found = read()
    assert (found["matches"]["season"].item(), found["waiting_matches"].height) == ("2024", 5)


def test_a_game_without_line_ups_is_rejected_and_a_season_without_them_is_left_out(rows, read):
    rows["games"] += [
        rows["games"][0] | {"game_id": 8},
        rows["games"][0] | {"game_id": 9, "season": 2012, "date": "2013-03-02"},
    ]
    found = read()
    assert found["rejected_matches"].select("match_id", "reason").rows() == [("transfermarkt:8", "it has no line-ups")]
    assert "no line-ups" in found["notes"][0]


def test_line_ups_that_are_cut_off_reject_their_game(rows, read):
    del rows["game_lineups"][-6:]
    assert outcome(read()) == "the away side has 9 starters, not eleven"


def test_a_club_without_a_name_in_the_games_takes_that_of_the_clubs_table(rows, read):
    rows["games"][0] |= {"home_club_name": None, "away_club_name": None}
    rows["clubs"] = [{"club_id": 1, "name": "Simulated Rovers FC", "domestic_competition_id": "SIM"}]
    assert read()["matches"].select("home_team", "away_team").row(0) == ("Simulated Rovers FC", "Club 2")


@pytest.mark.parametrize("packing", ["gzip", "one zip", "a zip each"])
def test_the_files_are_read_as_published_and_as_kaggle_packs_them(packing, tmp_path):
    files = transfermarkt() | {"appearances.csv": "appearance_id,game_id,player_id\n7_101,7,101\n"}
    (folder := tmp_path / "in").mkdir()
    for name, text in files.items():
        if packing == "gzip":
            (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
        else:
            with zipfile.ZipFile(folder / f"{'archive' if packing == 'one zip' else name}.zip", "a") as archive:
                archive.writestr(name, text)
    catalogue, found = read_folder(folder, tmp_path / "home")
    assert (outcome(found), catalogue.problems) == ([(2, 2)], [])


@pytest.fixture
def home(small_tables, tmp_path):
    home = Home.locate(tmp_path / "home").create()
    write_files({f"{name}.csv": frame.write_csv() for name, frame in as_published(small_tables).items()}, home.landing)
    return home


def test_a_simulation_gives_the_same_stints_in_this_layout_as_in_plain_tables(home, small_tables, tmp_path):
    found, plain = read_folder(home.landing, tmp_path / "other")[1], stints_of(small_tables)
    columns = ["stint", "minutes", "manpower", "home_goals", "away_goals"]
    assert found["stints"].sort("match_id", "stint")[columns].equals(plain["stints"].sort("match_id", "stint")[columns])


@pytest.mark.parametrize(
    ("choice", "seasons"),
    [
        ({"last_seasons": 2}, ["2017-18", "2018-19"]),
        ({"seasons": ["2016/17", "2018"], "competitions": ["sl1"]}, ["2016-17", "2018-19"]),
        ({"competitions": ["League 1"]}, ["2016-17", "2017-18", "2018-19"]),
        ({"competitions": []}, []),
    ],
)
def test_the_settings_choose_competitions_and_seasons(home, choice, seasons):
    scan(home)
    home.remember("transfermarkt", choice)
    assert needs_scan(home)
    assert [key.rpartition("/")[2] for key in scan(home).partitions] == seasons


def test_an_unknown_competition_is_named_with_those_that_there_are(home):
    home.remember("transfermarkt", {"competitions": ["GB9"]})
    assert "'GB9', in `competitions` under [transfermarkt], is none of SL1 (" in scan(home).errors[0]


@pytest.mark.slow
def test_the_snapshot_reaches_no_earlier_date(home):
    refresh(home, rating_date="2018-01-01")
    before = [table_of(home, name) for name in ("ratings", "players", "valuations")]
    snapshot = {"market_value_in_eur": 2e8, "current_club_id": 101, "last_season": 2018}
    players = pl.read_csv(home.landing / "players.csv").with_columns(
        contract_expiration_date=pl.lit("2023-06-30"), **snapshot
    )
    players.write_csv(home.landing / "players.csv")
    refresh(home, rating_date="2018-01-01")
    assert all(
        table_of(home, name).equals(old) for name, old in zip(("ratings", "players", "valuations"), before, strict=True)
    )
    refresh(home)
    assert table_of(home, "players")["contract_end"].unique().to_list() == [dt.date(2023, 6, 30)]


def test_an_event_of_an_unknown_type_rejects_its_game(rows, read):
    event_of(rows, 102)["type"] = "Wechsel"
    assert "type 'Wechsel' is not one of" in outcome(read())


def test_of_two_editions_the_one_with_the_later_game_is_read(rows, read, tmp_path):
    write_files(transfermarkt(), tmp_path / "in" / "another")
    rows["games"][0] |= {"home_club_name": "Simulated Renamed", "date": "2024-03-03"}
    found = read()
    assert (found["matches"]["home_team"].item(), len(found["notes"])) == ("Simulated Renamed", 4)
