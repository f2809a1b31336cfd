"""The `plusminus` command, as a user runs it."""

import datetime as dt
import io
import json
import shutil

import dagster as dg
import polars as pl
import pytest

from dagster_project.lineage import STEPS
from pm_pipeline.evaluation import calendar
from pm_pipeline.home import Home
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from pm_pipeline.xg import study
from tests.support import formats
from tests.support.homes import by_season, only, refresh, table_of, with_tables, write_tables
from tests.support.servers import instance_of


@pytest.mark.slow
def test_a_refit_shows_targets_for_the_season_that_changed_and_for_all_once_the_models_move(
    command, small_tables, tmp_path, monkeypatch
):
    monkeypatch.setattr(calendar, "ENOUGH_TO_STOP_EARLY", 50)
    home = Home.locate(tmp_path / "home").create()

    def seasons_shown_after(tables):
        write_tables(tables, home.landing)
        assert command("run", home=home).status == 0
        with instance_of(home) as instance:
            run = instance.get_runs(limit=1)[0]
            events = instance.all_logs(run.run_id, dg.DagsterEventType.ASSET_MATERIALIZATION)
        made = [event.asset_materialization for event in events if event.step_key == "stint_targets"]
        return sorted(each.partition[-7:] for each in made)

    one_quarter = only(small_tables, pl.col("date") < dt.date(2019, 4, 1))
    every_season = seasons_shown_after(only(one_quarter, pl.col("date") < pl.col("date").max()))
    assert every_season == ["2016-17", "2017-18", "2018-19"]
    assert seasons_shown_after(one_quarter) == ["2018-19"]
    assert seasons_shown_after(small_tables) == every_season


@pytest.mark.slow
def test_a_corrupt_season_fails_the_run_stops_nothing_else_and_heals_when_mended(
    command, small_tables, tmp_path, monkeypatch
):
    home, broken = Home.locate(tmp_path / "home"), tmp_path / "data" / "2017-18" / "events.csv"
    for season, tables in by_season(small_tables).items():
        write_tables(tables, tmp_path / "data" / season)
    good = broken.read_text()
    broken.write_text(good.replace("home", "hone"))
    first = command("run", tmp_path / "data", home=home)
    assert (first.status, "60 matches accepted" in first.out) == (1, True)
    assert "events.csv, row" in first.err
    assert "Traceback" not in first.err
    assert [row["state"] for row in json.loads(command("status", "--format", "json", home=home).out)] == [
        "ok",
        "failed",
        "ok",
    ]

    broken.write_text(good)
    assert command("run", home=home).status == command("status", home=home).status == 0
    assert table_of(home, "matches").height == 90
    assert "Nothing has changed" in command("run", home=home).out
    with instance_of(home) as instance:
        assert [run.job_name for run in instance.get_runs(ascending=True)] == ["scan", "refit"] * 2
        ratings = instance.get_latest_materialization_events([*instance.all_asset_keys()])
        assert len(list(filter(None, ratings.values()))) == len(STEPS)

    backtest = command("backtest", "--from", "2018-01-01", "--format", "csv", home=home)
    assert set(pl.read_csv(io.StringIO(backtest.out))["model"]) == {
        "impact",
        "impact_no_lineups",
        "pm",
        "xgpm",
        "xppm",
        "club",
        "elo",
        "base_rate",
    }
    assert (
        table_of(home, "forecasts")["match_id"].n_unique() == (small_tables["matches"]["date"].dt.year() >= 2018).sum()
    )

    assert "--from must be after" in command("backtest", "--from", "1018-01-01", home=home).err
    assert home.settings().backtest_from.year == 2018

    monkeypatch.setattr(study, "OUTER_FOLDS", 3)
    assert command("study", home=home).status == 0
    assert table_of(home, "xg_scores").filter(shot_type="open_play").height == 5

    mixed = command("run", formats.write_files(formats.opta(), tmp_path / "real"), home=home)
    assert (mixed.status, "never share a home" in mixed.err) == (1, True)
    assert command("run", home=home).status == 0

    shutil.rmtree(tmp_path / "data")
    (tmp_path / "data").mkdir()
    assert "is empty, but held data" in command("run", home=home).err
    home.remember("sources", [])
    assert "Nothing could be rated" in command("run", home=home).err
    assert table_of(home, "ratings").is_empty()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nowhere"], "nowhere: there is no such file or folder"),
        (["run"], "No matches were found"),
        (["top"], "There is no warehouse"),
        (["report"], "There is no report"),
        (["simulate", "out", "--matches", "0"], "must be from 1 to"),
        (["worker"], "has no [cluster] section"),
    ],
)
def test_a_mistake_gets_one_message(command, arguments, message):
    result = command(*arguments)
    assert result.status == 1
    assert message in result.err


def test_a_backtest_day_is_not_remembered_before_there_are_matches_to_check_it_by(command, tmp_path):
    home = Home.locate(tmp_path / "home").create()
    assert "No matches were found" in command("backtest", "--from", "1018-01-01", home=home).err
    assert home.settings().backtest_from is None


def test_the_demo_never_touches_a_home_with_other_data(command, tmp_path):
    home = Home.locate(tmp_path / "home").create()
    formats.write_files(formats.tables(), home.landing)
    assert "needs a home of its own" in command("demo", home=home).err
    assert len(list(home.landing.iterdir())) == 4


def test_simulate_writes_plain_tables_and_the_truth(command, tmp_path):
    assert command("simulate", "out", "--matches", "20", "--seed", "5").status == 0
    assert pl.read_csv(tmp_path / "out" / "matches.csv").height == 20
    assert pl.read_csv(tmp_path / "out" / "truth.csv").columns[:2] == ["player_id", "rating"]


QUESTIONS = [
    ["top", "--position", "GK", "--as-of", "2017-06-01"],
    ["player", "kante"],
    ["player", "kante", "--history"],
    ["player", "kante", "--since", "2017-01-01"],
    ["compare", "kante", "o'brien"],
    ["lineup", "club 2-05", "--in", "kante"],
    ["pairs", "kante"],
    ["predict", "club 1-01", "club 2-01", "--neutral"],
    ["leagues", "--model", "xgpm"],
    ["export"],
    ["status"],
]


@pytest.mark.parametrize("question", QUESTIONS, ids=" ".join)
def test_a_question_prints_the_same_rows_as_csv_and_json_and_says_that_they_are_simulated(
    command, rated_home, question
):
    table, csv, as_json = (command(*question, "--format", form, home=rated_home) for form in ("table", "csv", "json"))
    assert (table.status, csv.status, as_json.status) == (0, 0, 0), table.err
    assert "Simulated data" in table.out
    assert (
        pl.read_csv(io.StringIO(csv.out)).shape == pl.DataFrame(json.loads(as_json.out), infer_schema_length=None).shape
    )
    assert json.loads(as_json.out)


def test_leagues_that_one_cup_tie_connects_cannot_be_told_apart(command, tmp_path):
    tables = simulate(Plan(16, leagues=2, clubs=4), seed=0)
    is_across = pl.col("home_team").str.head(16) != pl.col("away_team").str.head(16)
    tables = only(tables, ~is_across | (is_across.cum_sum() == 1))
    refresh(home := with_tables(tmp_path / "home", tables))
    ours, theirs = (
        table_of(home, "players").filter(league=f"Simulated League {n}", position="DF").row(0, named=True)
        for n in (1, 2)
    )
    for question in (
        ["compare", ours["name"], theirs["name"]],
        ["lineup", ours["team"], "--in", theirs["name"]],
        ["predict", ours["team"], theirs["team"]],
    ):
        said = command(*question, home=home)
        assert ("the data cannot tell" in said.out, "probability" in said.out) == (True, False), said


def test_names_stay_text_in_the_terminal(command, rated_home):
    printed = command("top", "--limit", "5000", home=rated_home).out
    assert all(name in printed for name in ("<script>alert(1)</script>", "=1+1", "O'Brien", "Kanté", "[bold]"))
    assert "\x1b" not in printed


def test_a_shortlist_is_saved_whole(command, rated_home, tmp_path):
    command("top", "--league", "league 1", "--output", "list.xlsx", home=rated_home)
    saved = pl.read_excel(tmp_path / "list.xlsx")
    assert saved.height > 100
    assert set(saved["league"]) == {"Simulated League 1"}
