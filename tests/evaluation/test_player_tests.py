"""The line-up and signing tests, given ratings that are the truth, twice the truth, and noise."""

import datetime as dt

import polars as pl
import pytest

from pm_pipeline.evaluation.calendar import month_starts
from pm_pipeline.evaluation.player_tests import measure_players
from pm_pipeline.inplay.schema import STINT_TARGETS
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from pm_pipeline.stints.corpus import Corpus
from tests.support.homes import stints_of
from tests.support.opinions import chances_of, with_prefix


@pytest.fixture(scope="module")
def found():
    tables = simulate(Plan(2640, leagues=4, clubs=12, cup_rounds=0, league_gap=0, transfer_share=0.3), seed=0)
    corpus, truth = Corpus.of(stints_of(tables)), with_prefix(tables["truth"])
    # The early price is for each side's mean eleven of that season, and the closing one for those who start.
    spell = ["match_id", "side"]
    sides = (
        tables["lineups"]
        .filter("starter")
        .join(tables["truth"], on="player_id")
        .group_by(spell)
        .agg(pl.col("rating").sum())
    )
    usual = (
        with_prefix(sides)
        .join(corpus.sides(), on=spell)
        .select(*spell, pl.col("rating").mean().over("team_id", "season"))
    )
    usual = usual.with_columns(
        pl.col("match_id").str.strip_prefix("tables:"), player_id=pl.int_range(pl.len()), starter=True
    )
    early = chances_of(tables | {"lineups": usual.drop("rating"), "truth": usual.select("player_id", "rating")})
    odds = with_prefix(
        pl.concat(
            each.with_columns(bookmaker=pl.lit(name))
            for name, each in {"pinnacle": early, "pinnacle_closing": chances_of(tables)}.items()
        )
    )
    models = {"truth": pl.col("rating"), "double": 2 * pl.col("rating"), "noise": pl.col("rating").shuffle(0)}
    history = pl.concat(truth.select("player_id", model=pl.lit(name), rating=rating) for name, rating in models.items())
    months = pl.DataFrame({"rating_date": month_starts(dt.date(2016, 1, 1), corpus.day_after)})
    rows = measure_players(
        corpus, lambda _: history.join(months, how="cross"), odds, STINT_TARGETS.from_rows(), corpus.first_date
    )
    return {
        (model, measure): estimate for model, measure, estimate in rows.select("model", "measure", "estimate").rows()
    }


def test_only_true_ratings_explain_team_news_beyond_counting_starts(found):
    assert found["truth", "ratings"] > 0.85 > found["truth", "counting_starts"] > 0.1
    assert found["truth", "beyond_counting_starts"] > 0.8
    assert abs(found["noise", "beyond_counting_starts"]) < 0.1


def test_signings_deliver_true_ratings_in_full_and_doubled_ones_by_half(found):
    slopes = [found[model, "closing_prices"] for model in ("truth", "double", "noise")]
    assert slopes == pytest.approx([1, 0.5, 0], abs=0.2)
