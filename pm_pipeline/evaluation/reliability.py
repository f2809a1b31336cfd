"""Whether two fits on separate matches agree about players. Copying the club would agree too, hence `within_clubs`."""

import datetime as dt
from typing import Any

import polars as pl

from pm_pipeline.evaluation.schema import RELIABILITY
from pm_pipeline.evaluation.tuning import Tuning
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models import fit_models
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.stints.corpus import Corpus

FEWEST_MINUTES, FEWEST_PLAYERS = 450, 20
YEAR = dt.timedelta(days=365)


def measure_reliability(
    corpus: Corpus, shot_xg: pl.DataFrame, stint_targets: pl.DataFrame, tuning: Tuning
) -> pl.DataFrame:
    """On the last two years. Each fit sees its own matches alone, for the prior as for the rest."""

    def rate(condition: pl.Expr) -> pl.DataFrame | None:
        part = recent.where(condition)
        if part.matches.is_empty():
            return None
        timeline = Timeline.of(part)
        window = timeline.between(part.first_date, part.day_after)
        fits = fit_models(Sample(timeline, timeline.targets(shot_xg, stint_targets), window), tuning.parameters)
        ratings = pl.concat(
            (fit.ratings().with_columns(model=pl.lit(model)) for model, fit in fits.items()), how="diagonal_relaxed"
        )
        own = ratings.with_columns(pl.col("model") + "_own_minutes", rating="from_own_minutes").drop_nulls("rating")
        return (
            pl.concat([ratings, own])
            .filter(pl.col("minutes") >= FEWEST_MINUTES)
            .select("model", "player_id", "team_id", "rating")
        )

    recent = corpus.where(pl.col("date") >= corpus.day_after - 2 * YEAR)
    is_odd, is_later = pl.int_range(pl.len()) % 2 == 1, pl.col("date") >= corpus.day_after - YEAR
    odd, even, earlier, later = in_threads(rate, [is_odd, ~is_odd, ~is_later, is_later])
    tests = {
        "split_half": (odd, even, pl.lit(True)),
        "next_year": (earlier, later, pl.lit(True)),
        "changed_club": (earlier, later, pl.col("team_id") != pl.col("team_id_right")),
    }
    return RELIABILITY.from_rows(
        row | {"test": test}
        for test, (first, second, condition) in tests.items()
        if first is not None and second is not None
        for row in _agreement(first, second, condition)
    )


def _agreement(first: pl.DataFrame, second: pl.DataFrame, condition: pl.Expr) -> list[dict[str, Any]]:
    within = pl.col("rating") - pl.col("rating").mean().over("model", "team_id")
    return (
        first.with_columns(within=within)
        .join(second.with_columns(within=within), on=["model", "player_id"])
        .filter(condition)
        .group_by("model")
        .agg(
            players=pl.len(),
            correlation=pl.corr("rating", "rating_right"),
            within_clubs=pl.corr("within", "within_right"),
        )
        .filter(pl.col("players") >= FEWEST_PLAYERS)
        .fill_nan(None)
        .sort("model")
        .to_dicts()
    )
