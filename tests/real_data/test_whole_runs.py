"""The headline results, from whole runs on real matches."""

import datetime as dt
from itertools import pairwise

import polars as pl
import pytest

from pm_pipeline.home import Home
from tests.support.homes import refresh, table_of
from tests.support.pages import PAGES, every_page, opened
from tests.support.servers import browser

pytestmark = pytest.mark.slow


def rated(real_data, folder, *names, **settings):
    home = Home.locate(folder).create()
    home.remember("sources", [str(real_data / name) for name in (*names, "odds")])
    refresh(home, **settings)
    with browser() as chromium, opened(chromium, home, width=375) as page:
        assert len(list(every_page(page, home))) == len(PAGES)
    return home


def briers(home, scope):
    return dict(table_of(home, "backtest_scores").filter(scope=scope).select("model", "brier").rows())


def test_wyscout(real_data, tmp_path):
    home = rated(real_data, tmp_path, "wyscout", "fifa")
    effects = dict(table_of(home, "effects").filter(model="pm").select("term", "estimate").rows())
    assert 0.2 < effects["home_advantage"] < 0.45
    assert -2 < effects["red_card_1"] < -0.7
    leagues = table_of(home, "league_strengths").filter(model="impact")
    assert leagues["best_rank"].max() <= leagues["worst_rank"].min()
    players = table_of(home, "players")
    roles = {
        "Sergio Ramos": "CB",
        "K. Walker": "FB",
        "Casemiro": "DM",
        "T. Kroos": "CM",
        "H. Kane": "CF",
        "Douglas Costa": "W",
    }
    assert dict(players.filter(pl.col("name").is_in(list(roles))).select("name", "role").rows()) == roles
    assert table_of(home, "fifa_ratings").join(players, on="player_id").filter(name="L. Messi")["overall"].item() == 93


def test_three_leagues(real_data, tmp_path):
    home = rated(real_data, tmp_path, "three-leagues", backtest_from=dt.date(2019, 7, 1), use_odds=False)
    scores = briers(home, "all")
    assert min(scores.values()) == scores["impact"] <= 0.5787
    assert briers(home, "priced")["bet365"] == pytest.approx(0.5773, abs=5e-5)
    chosen = table_of(home, "tuning_grid").filter("is_chosen")
    assert chosen["penalty"].is_between(3, 10_000, closed="none").all()
    assert (chosen["base_rate_brier"] - chosen["brier"]).min() >= 0.04
    hazard = (
        table_of(home, "rating_history")
        .join(table_of(home, "players").filter(name="Eden Hazard"), on="player_id")
        .filter(model="impact")
    )
    assert hazard["league"].unique(maintain_order=True).to_list() == ["England Premier League", "Spain La Liga"]
    assert hazard["rating_date"].diff().max() <= dt.timedelta(days=31)


def test_world(real_data, tmp_path):
    home = rated(real_data, tmp_path, "world", "tiers", backtest_from=dt.date(2024, 12, 1), use_odds=False)
    assert set(table_of(home, "ratings")["model"]) == {"impact", "pm", "xppm"}
    assert briers(home, "all")["impact"] <= 0.6044
    assert briers(home, "cups")["impact"] <= 0.540
    strength = dict(
        table_of(home, "league_strengths").filter(pl.col("model") == "impact").select("league", "strength").rows()
    )
    ladders = [
        [
            f"English {tier}"
            for tier in ("Premier League", "League Championship", "League One", "League Two", "National League")
        ],
        ["Spanish LALIGA", "Spanish LALIGA 2"],
        ["Italian Serie A", "Italian Serie B"],
        ["German Bundesliga", "German 2. Bundesliga"],
        ["French Ligue 1", "French Ligue 2"],
        [f"Scottish {tier}" for tier in ("Premiership", "Championship", "League One", "League Two")],
        ["Italian Serie B", "Scottish League Two"],
    ]
    assert all(strength[upper] > strength[lower] for ladder in ladders for upper, lower in pairwise(ladder))


def test_six_leagues(real_data, tmp_path):
    home = rated(real_data, tmp_path, "six-leagues", "values", backtest_from=dt.date(2020, 7, 1))
    scores = briers(home, "priced")
    assert scores["impact"] < scores["bet365"] < scores["club"]
    assert scores["impact_no_lineups"] < scores["bet365"] + 0.002
    assert set(table_of(home, "league_seasons")["state"]) == {"ok"}  # two of its files have an odd minute
    assert (table_of(home, "matches").height, table_of(home, "shots")["match_id"].n_unique()) == (14_733, 12_633)
    tests = table_of(home, "player_tests").filter(model="impact")
    found = dict(tests.select("measure", "estimate").rows())
    assert found["ratings"] >= 0.42
    assert found["beyond_counting_starts"] >= 0.24
    assert (
        tests.filter(test="signings")
        .select((pl.col("estimate") - 1).abs() < 1.5 * pl.col("std_error"))
        .to_series()
        .to_list()
        == [True] * 3
    )
