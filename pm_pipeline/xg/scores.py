"""How well xG fits the shots."""

import polars as pl

from pm_pipeline.settings import XgSettings
from pm_pipeline.xg.model import XgModel
from pm_pipeline.xg.schema import XG_CALIBRATION, XG_SCORES

BAND_EDGES = (0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.45, 0.65)
SHOT_COUNTS = {"shots": pl.len(), "goals": pl.col("is_goal").sum(), "last_date": pl.col("date").max()}


def calibration(shots: pl.DataFrame) -> pl.DataFrame:
    band = pl.sum_horizontal(pl.col("xg") > edge for edge in BAND_EDGES).alias("band")
    bands = shots.group_by(band).agg(pl.col("xg").mean(), scored=pl.col("is_goal").mean(), shots=pl.len())
    return XG_CALIBRATION.conform(bands.sort("band"))


def scores_in_use(shots: pl.DataFrame, model: XgModel, settings: XgSettings) -> pl.DataFrame:
    """`XG_SCORES` for the baseline and for the xG that the shots were given."""
    families = {name: getattr(settings, name) for name in model.specialists}
    family = pl.col("shot_type").replace_strict(families, default="default_formula", return_dtype=pl.String)
    forecasts = [
        (pl.lit("baseline"), pl.col("is_goal").mean()),
        (pl.lit("provider") if model.prefers_provider else family, pl.col("xg")),
    ]
    return XG_SCORES.concat(
        shots.group_by("shot_type")
        .agg(brier=((forecast - pl.col("is_goal")) ** 2).mean(), **SHOT_COUNTS)
        .with_columns(family=name)
        for name, forecast in forecasts
    ).sort("shot_type", "family")
