import datetime as dt
import subprocess
import sys
import zipfile

import numpy as np
import polars as pl
import pytest

from pm_pipeline.api import PlusMinusError, Ratings
from pm_pipeline.queries.export import save, with_provider_ids
from tests.support.homes import AWKWARD_NAMES

HOST, GUEST = "Simulated Club 1-01", "Simulated Club 1-02"


@pytest.fixture(scope="module")
def ratings(rated_home):
    with Ratings(rated_home.root) as opened:
        yield opened


def test_filters_choose_what_they_say(ratings):
    everyone = ratings.top(min_minutes=0)
    found = ratings.top(league="league 2", position="defenders", max_age=22, min_minutes=500)
    expected = everyone.filter(
        pl.col("age") <= 22, pl.col("minutes") >= 500, league="Simulated League 2", position="DF"
    )
    assert found["player_id"].to_list() == expected["player_id"].to_list() != []
    assert everyone["rating"].is_sorted(descending=True)


def test_as_of_takes_the_last_ratings_made_by_then(ratings):
    then = ratings.table("rating_history").filter(model="pm", rating_date=dt.date(2017, 3, 1))
    assert ratings.top(model="pm", as_of=dt.date(2017, 3, 20), min_minutes=0, include_inactive=True)[
        "rating"
    ].to_list() == sorted(then["rating"], reverse=True)
    with pytest.raises(PlusMinusError, match="the first are of 2016-09-01"):
        ratings.top(as_of=dt.date(2010, 1, 1))


@pytest.mark.parametrize(
    ("typed", "name"),
    [("KANTE", "Simulated Kanté"), ("obrien", "Simulated O'Brien"), ("O'Bri", "Simulated O'Brien"), ("=1+1", "=1+1")],
)
def test_a_name_is_found_however_it_is_typed(ratings, typed, name):
    assert set(ratings.player(typed).ratings["name"]) == {name}


def test_an_ambiguous_name_lists_the_candidates_and_a_slip_gets_a_hint(ratings):
    with pytest.raises(PlusMinusError, match=r"(?s)could be \d+ players.*tables:P0001\d"):
        ratings.player("Player P0001")
    with pytest.raises(PlusMinusError, match=r"(?s)Did you mean.*Kanté"):
        ratings.player("simulated kantte")
    with pytest.raises(PlusMinusError, match="No player is called"):
        ratings.player("'; DROP TABLE players; --")


def test_compare_is_antisymmetric_and_its_interval_agrees_with_its_probability(ratings):
    best, worst = ratings.top()["player_id"].gather([0, -1])
    forward, backward = (ratings.compare(*pair).row(0, named=True) for pair in ((best, worst), (worst, best)))
    assert forward["p_a_is_better"] + backward["p_a_is_better"] == pytest.approx(1)
    assert forward["difference"] == pytest.approx(forward["rating_a"] - forward["rating_b"])
    assert (forward["p_a_is_better"] > 0.975) == (forward["low"] > 0)
    draws = {
        each: ratings.table("rating_draws").filter(player_id=each)["draws"][0].to_numpy()
        / 25
        * ratings.player(each).ratings["std_error"][0]
        for each in (best, worst)
    }
    assert (forward["high"] - forward["difference"]) / 1.96 == pytest.approx(
        np.std(draws[best] - draws[worst]), rel=0.15
    )


def test_scorelines_add_up_to_the_three_chances(ratings):
    result, scores = ratings.predict(HOST, GUEST)
    by_result = (
        scores.group_by((pl.col("away_goals") - pl.col("home_goals")).sign())
        .agg(pl.col("probability").sum())
        .sort("away_goals")
    )
    assert by_result["probability"].to_list() == pytest.approx(result.select("p_home", "p_draw", "p_away").row(0))
    assert scores["probability"].sum() == pytest.approx(1)


def test_neutral_ground_takes_away_the_home_advantage(ratings):
    at_home, neutral, turned = (
        ratings.predict(*clubs, neutral=n).result
        for clubs, n in (((HOST, GUEST), False), ((HOST, GUEST), True), ((GUEST, HOST), True))
    )
    assert at_home["p_home"][0] > neutral["p_home"][0] == pytest.approx(turned["p_away"][0])


def test_a_line_up_can_be_named_and_can_hold_new_players(ratings):
    latest = ratings.squad(HOST).players.top_k(11, by="p_start")["player_id"].to_list()
    default, named, stars, new = (
        ratings.predict(HOST, GUEST, home_lineup=names).result["p_home"][0]
        for names in ([], latest, ratings.top()["player_id"][:11].to_list(), ["new"] * 11)
    )
    assert stars > default != named
    assert new < default
    with pytest.raises(PlusMinusError, match="eleven different players"):
        ratings.predict(HOST, GUEST, home_lineup=[*latest, "new"])


def test_a_pair_is_the_same_from_either_side_and_for_its_club(ratings):
    pair = ratings.pairs(club=HOST).row(0, named=True)
    assert ratings.pairs(pair["partner_id"], pair["player_id"])["synergy"].item() == pytest.approx(pair["synergy"])
    stints = ratings.table("stints")
    both = (
        pl.col(side).list.contains(pair["player_id"]) & pl.col(side).list.contains(pair["partner_id"])
        for side in ("home_players", "away_players")
    )
    recent = stints.join(ratings.query("recent_matches", days=730), on="match_id").filter(pl.any_horizontal(both))
    assert recent["minutes"].sum() == pytest.approx(pair["minutes"], abs=0.5)


def test_exports_carry_providers_ids_and_keep_names_as_text(ratings, tmp_path):
    table = with_provider_ids(ratings, ratings.table("ratings"))
    for suffix in ("csv", "xlsx", "parquet"):
        save(table, tmp_path / f"out.{suffix}", ratings.home)
    assert ("tables:" + table["tables_id"] == table["player_id"]).all()
    assert pl.read_parquet(tmp_path / "out.parquet").equals(table)
    assert {"'=1+1", "Simulated Kanté"} <= set(pl.read_csv(tmp_path / "out.csv", infer_schema=False)["name"])
    assert set(AWKWARD_NAMES[:4]) <= set(pl.read_excel(tmp_path / "out.xlsx")["name"])
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


def test_an_export_never_replaces_a_source_file(ratings):
    with pytest.raises(PlusMinusError, match="is in a source folder"):
        save(ratings.table("matches"), ratings.home.landing / "data" / "matches.csv", ratings.home)


def test_every_table_can_be_exported(ratings, tmp_path):
    for name in ratings.tables()["name"]:
        rows = with_provider_ids(ratings, ratings.table(name)).head(5)
        for suffix in ("csv", "xlsx"):
            save(rows, tmp_path / f"{name}.{suffix}", ratings.home)
        assert pl.read_csv(tmp_path / f"{name}.csv").shape == rows.shape


def test_the_api_and_the_questions_import_neither_dagster_nor_the_models():
    code = "import sys, pm_pipeline.api, dagster_project.cli\n"
    code += "print({'dagster', 'sklearn', 'numba', 'scipy', 'statsmodels'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_what_changed_is_the_difference_of_two_months_of_history(ratings):
    him = ratings.player("kante").history
    before, after = (him.filter(rating_date=dt.date(2017, month, 1)).row(0, named=True) for month in (2, 11))
    found = dict(ratings.change("kante", dt.date(2017, 2, 20), dt.date(2017, 11, 1)).select("part", "change").rows())
    assert found.pop("impact") == pytest.approx(after["impact"] - before["impact"]) == sum(found.values())
    with pytest.raises(PlusMinusError, match="has no rating as of 2001-01-01: their first is of 2016"):
        ratings.change("kante", dt.date(2001, 1, 1))
