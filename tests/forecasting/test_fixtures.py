"""A home whose later scores are blank, and in which a new season is listed with a promoted club."""

import datetime as dt
import json
from itertools import permutations

import polars as pl
import pytest

from pm_pipeline.api import PlusMinusError, Ratings
from pm_pipeline.feeds.schema import MATCHES
from pm_pipeline.linking.fixtures import link_unrated
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support.homes import only, refresh, with_tables

CHANCES = ("p_home", "p_draw", "p_away")
BLANK_FROM, PROMOTED = dt.date(2018, 2, 1), "Simulated Promoted Club"
HOST, GUEST = "Simulated Club 1-01", "Simulated Club 1-02"


@pytest.fixture(scope="module")
def listed():
    tables = simulate(Plan(256, leagues=2, clubs=8), seed=5)
    is_blank = (pl.col("date") >= BLANK_FROM) & (pl.col("league") != "Simulated League 2")
    clubs = [*(f"Simulated Club 2-0{number}" for number in range(1, 8)), PROMOTED]
    new_season = pl.DataFrame(list(permutations(clubs, 2)), ["home_team", "away_team"], orient="row").with_columns(
        match_id=pl.format("N{}", pl.int_range(pl.len())),
        date=pl.date(2018, 8, 1) + pl.duration(days=pl.int_range(pl.len())),
        league=pl.lit("Simulated League 2"),
        season=pl.lit("2018-19"),
    )
    blank = pl.concat([tables["matches"].filter(is_blank).drop("home_goals", "away_goals"), new_season], how="diagonal")
    played = only(tables, ~is_blank)
    return played | {"matches": pl.concat([played["matches"], blank], how="diagonal")}, blank


@pytest.fixture(scope="module")
def ratings(listed, tmp_path_factory):
    refresh(home := with_tables(tmp_path_factory.mktemp("home"), listed[0]))
    with Ratings(home.root) as opened:
        yield opened


def test_every_blank_match_has_the_forecast_that_predict_gives(ratings, listed):
    found = ratings.fixtures()
    assert sorted(found["match_id"]) == sorted("tables:" + listed[1]["match_id"])
    for row in found.unique(["home_team", "away_team"], keep="none").sort("match_id")[::3].to_dicts():
        result = ratings.predict(row["home_team"], row["away_team"]).result.row(0, named=True)
        assert result == pytest.approx({name: row[name] for name in result})


def test_totals_and_scorelines_agree(ratings):
    scores = (
        ratings.table("fixture_scorelines")
        .group_by("match_id")
        .agg(over=pl.col("probability").filter(pl.col("home_goals") + pl.col("away_goals") > 2).sum())
    )
    both = ratings.fixtures().join(scores, on="match_id")
    assert (both["p_over_2_5"] - both["over"]).is_between(0, 0.02).all()


def test_a_promoted_club_starts_below_its_leagues_middle_and_in_more_doubt(ratings):
    levels = ratings.table("club_levels").filter(league="Simulated League 2")
    promoted, others = levels.filter("is_promoted").row(0, named=True), levels.filter(~pl.col("is_promoted"))
    assert promoted["team"] == PROMOTED
    assert promoted["strength"] - others["strength"].mean() == pytest.approx(-0.55, abs=0.03)
    assert ratings.predict(PROMOTED, "Club 2-01").lineups.filter(side="home").is_empty()
    assert ratings.season("league 2").table.filter(team=PROMOTED)["p_first"].item() < 1 / 8


def test_a_player_who_is_ruled_out_gives_way_to_his_own_line(ratings):
    usual = ratings.predict(HOST, GUEST)
    squad = usual.lineups.filter(side="home")
    best = squad.filter(pl.col("chance") > 0.4).sort("rating").row(-1, named=True)
    weakened = ratings.predict(HOST, GUEST, without=[best["player_id"]])
    assert weakened.result["p_home"][0] < usual.result["p_home"][0]
    assert best["player_id"] not in weakened.lineups["player_id"]
    before, after = (
        dict(each.filter(side="home").group_by("position").agg(pl.sum("chance")).rows())
        for each in (usual.lineups, weakened.lineups)
    )
    assert after == pytest.approx(before)
    with pytest.raises(PlusMinusError, match="has not played for"):
        ratings.predict(HOST, GUEST, without=[ratings.top(league="league 2")["player_id"][0]])


def test_part_of_an_eleven_can_be_named(ratings):
    named = ratings.predict(HOST, GUEST).lineups.filter(side="home", position="MF")["player_id"][-2:].to_list()
    squad = ratings.predict(HOST, GUEST, home_lineup=[*named, "new"]).lineups.filter(side="home")
    assert (sorted(squad.filter(chance=1)["player_id"]), squad["chance"].sum()) == (sorted(named), pytest.approx(10))


def test_a_seasons_expected_points_are_those_so_far_and_those_of_its_fixtures(ratings, listed):
    table, fixtures = ratings.season("league 1").table, ratings.fixtures(league="league 1", club=HOST)
    won = pl.when(home_team=HOST).then("p_home").otherwise("p_away")
    row = table.filter(team=HOST).row(0, named=True)
    assert row["played"] + fixtures.height == 14
    assert row["points"] == pytest.approx(
        row["points_now"] + fixtures.select((3 * won + pl.col("p_draw")).sum()).item(), abs=0.15
    )
    assert table["p_first"].sum() == pytest.approx(1)


def test_the_commands(ratings, command):
    home = ratings.home
    assert len(json.loads(command("fixtures", "--format", "json", home=home).out)) == ratings.fixtures().height
    assert HOST in command("fixtures", "--club", HOST, "--club", GUEST, home=home).out
    assert "80% range" in command("season", "league", "1", home=home).out
    assert "p_8" in command("season", "league 1", "--format", "csv", home=home).out
    assert "in percent" in command("season", "league 1", "--places", home=home).out
    assert "11 new to the data" in command("predict", PROMOTED, "Club 2-01", home=home).out


def test_an_option_given_twice_is_honoured_or_refused(ratings, command):
    both = command(
        "top", "--league", "league 1", "--league", "league 2", "--format", "json", "-n", 999, home=ratings.home
    )
    assert len({row["league"] for row in json.loads(both.out)}) == 2
    refused = command("top", "--max-age", 20, "--max-age", 30, home=ratings.home)
    assert (refused.status, "only once" in refused.err) == (2, True)


def test_a_feed_of_fixtures_alone_is_linked_by_names_and_repeats_nothing():
    def rows(feed, league, *matches):
        return MATCHES.from_rows(
            {"match_id": f"{feed}:{number}", "league": league, "season": "2024-25", "date": dt.date(2025, 1, day)}
            | {"home_team": a, "away_team": b, "home_team_id": f"{feed}:{a}", "away_team_id": f"{feed}:{b}"}
            | dict.fromkeys(("home_goals", "away_goals"), 1 if feed == "tables" else None)
            for number, (day, a, b) in enumerate(matches)
        )

    played = rows("tables", "Spain Liga", (5, "Simulated Rovers FC", "Simulated Athletic Town"))
    listed = rows(
        "espn",
        "Spanish Liga",
        (4, "Simulated Rovers", "Athletic"),
        (20, "Athletic", "Simulated Rovers"),
        (27, "Athletic", "Newcomers"),
    )
    found = link_unrated(listed, played, {}, {}, len)
    assert found.select("league", "home_team_id", "away_team_id").rows() == [
        ("Spain Liga", "tables:Simulated Athletic Town", "tables:Simulated Rovers FC"),
        ("Spain Liga", "tables:Simulated Athletic Town", "espn:Newcomers"),
    ]
