import datetime as dt
import math

import polars as pl
import pytest

from pm_pipeline.evaluation.calendar import refit_days, training_cutoff
from pm_pipeline.evaluation.scores import score_forecasts
from tests.support.homes import table_of


def test_scores_worked_by_hand_and_the_market_only_on_its_own_matches():
    matches = pl.DataFrame({"match_id": ["a", "b"], "home_goals": [2, 1], "away_goals": [0, 1], "kind": "league"})
    matches = matches.with_columns(has_shots=pl.Series([True, False]))
    chances = ["p_home", "p_draw", "p_away"]
    rows = [
        (model, match, *p) for model, p in (("impact", (0.5, 0.3, 0.2)), ("elo", (0.4, 0.3, 0.3))) for match in "ab"
    ]
    forecasts = pl.DataFrame(rows, ["model", "match_id", *chances], orient="row")
    odds = pl.DataFrame([("a", "bet365", 0.6, 0.2, 0.2)], ["match_id", "bookmaker", *chances], orient="row")
    scores = score_forecasts(forecasts, odds, matches)["backtest_scores"]
    assert scores.filter(scope="all", model="impact").select("brier", "log_loss", "rps").row(0) == pytest.approx(
        (0.58, -math.log(0.15) / 2, 0.145)
    )
    assert scores.filter(scope="all", model="elo").select("brier_gap", "brier_gap_high").row(0) == pytest.approx(
        (0.06, 0.06 + 1.96 * 0.1)
    )
    assert scores.filter(scope="priced").select("model", "matches").rows() == [("bet365", 1), ("impact", 1), ("elo", 1)]
    only_with_shots = score_forecasts(forecasts, odds, matches, ["elo"])["backtest_scores"].filter(model="elo")
    assert only_with_shots.select("scope", "matches").rows() == [("priced", 1), ("with_shots", 1)]


@pytest.mark.parametrize(
    ("priced", "scored"),
    [
        ({"bet365": range(3), "average": range(97)}, ("average", 97)),
        ({"bet365": range(60), "pinnacle_closing": range(60, 100)}, ("bet365", 60)),
        ({"bet365": range(95), "average": range(100)}, ("bet365", 95)),
    ],
)
def test_a_bookmaker_with_few_or_other_matches_does_not_shrink_the_comparison(priced, scored):
    chances = {"p_home": 0.5, "p_draw": 0.3, "p_away": 0.2}
    matches = pl.DataFrame(
        {"match_id": range(100), "home_goals": 1, "away_goals": 0, "kind": "league", "has_shots": True}
    )
    odds = pl.concat(pl.DataFrame({"match_id": ids, "bookmaker": name} | chances) for name, ids in priced.items())
    scores = score_forecasts(pl.DataFrame({"model": "impact", "match_id": range(100)} | chances), odds, matches)
    assert set(scores["backtest_scores"].filter(scope="priced").select("model", "matches").rows()) == {
        scored,
        ("impact", scored[1]),
    }


def test_ratings_are_refitted_at_least_every_four_days():
    days = refit_days(dt.date(2024, 1, 3), dt.date(2024, 3, 1))
    assert days[0] == dt.date(2024, 1, 3)
    assert pl.Series(days).diff().max() == dt.timedelta(days=4)


def test_a_new_match_day_seldom_moves_the_training_cutoff():
    dates = pl.date_range(dt.date(2020, 1, 1), dt.date(2024, 5, 20), eager=True)
    assert training_cutoff(dates) == training_cutoff(dates[:-7]) == dt.date(2024, 4, 1)
    assert training_cutoff(dates[-200:]) == dt.date(2024, 5, 21)


def test_the_player_of_the_year_is_the_mean_of_three_scaled_ratings(rated_home):
    award, history = (
        table_of(rated_home, "players_of_the_year").filter(year=2017),
        table_of(rated_home, "rating_history"),
    )
    ratings = history.filter(rating_date=dt.date(2018, 1, 1)).pivot("model", index="player_id", values="rating")
    ratings = award.join(ratings, on="player_id", maintain_order="left")
    scaled = sum(
        (ratings[model] - ratings[model].min()) / (ratings[model].max() - ratings[model].min())
        for model in ("pm", "xgpm", "xppm")
    )
    assert award["score"].to_list() == pytest.approx((scaled / 3).to_list(), abs=1e-8)
    assert award["minutes"].min() >= 900
    assert award["score"].is_sorted(descending=True)
