"""The paper's player of the year (its Table 5)."""

import polars as pl

from pm_pipeline.ratings.models.paper.model import PM, XGPM, XPPM
from pm_pipeline.ratings.schema import PLAYERS_OF_THE_YEAR
from pm_pipeline.stints.corpus import Corpus

FEWEST_MINUTES = 900


def year_ends(rating_history: pl.DataFrame) -> pl.DataFrame:
    """Each `year`, with the last `rating_date` that knows only it and earlier years."""
    year = (pl.col("rating_date") - pl.duration(days=1)).dt.year().alias("year")
    return rating_history.select("rating_date").unique().group_by(year).agg(pl.col("rating_date").max())


def players_of_the_year(corpus: Corpus, rating_history: pl.DataFrame) -> pl.DataFrame:
    minutes = (
        corpus.appearances_with(pl.col("date").dt.year().alias("year"))
        .group_by("year", "player_id")
        .agg(pl.col("minutes").sum())
        .filter(pl.col("minutes").round(3) >= FEWEST_MINUTES)
    )
    rating = pl.col("rating")
    scaled = ((rating - rating.min()) / (rating.max() - rating.min())).over("year", "model").fill_nan(None)
    scores = (
        rating_history.join(year_ends(rating_history), on="rating_date")
        .filter(pl.col("model").is_in([PM.name, XGPM.name, XPPM.name]))
        .join(minutes, on=["year", "player_id"])
        .with_columns(score=scaled)
        .group_by("year", "player_id", "team", "minutes")
        .agg(pl.col("score").mean().round(9))
        .drop_nulls("score")
        .sort("year", -pl.col("score"), "player_id")
    )
    return PLAYERS_OF_THE_YEAR.conform(scores.with_columns(rank=pl.int_range(1, pl.len() + 1).over("year")))
