"""Scoring forecasts, always on the same matches for every forecaster in a comparison."""

from collections.abc import Collection

import numpy as np
import polars as pl

from pm_pipeline.evaluation.schema import BACKTEST_SCORES, FORECAST_CALIBRATION
from pm_pipeline.linking.schema import RESULTS
from pm_pipeline.table import Frames

SCORES = ("brier", "log_loss", "rps")
MARKET = ("bet365", "pinnacle_closing")
LEAST_COVERAGE = 0.9  # of the priced matches: a bookmaker with fewer would shrink the comparison for all
BANDS = 10


def score_forecasts(
    forecasts: pl.DataFrame,
    odds: pl.DataFrame,
    matches: pl.DataFrame,
    needing_shots: Collection[str] = (),
    against: str = "impact",
) -> Frames:
    """`matches` says which `has_shots`. The models `needing_shots` are scored only on sets in which all have them.

    Gaps are `against` that model.
    """
    prices = _comparable(odds.rename({"bookmaker": "model"}).join(forecasts, on="match_id", how="semi"))
    scored = per_match(
        pl.concat([forecasts, prices], how="diagonal").join(matches, on="match_id").sort("model", "match_id")
    )
    is_ours = ~pl.col("model").is_in(prices["model"].implode())
    scopes = {
        "all": scored.filter(is_ours),
        "cups": scored.filter(is_ours, pl.col("kind") == "cup"),
        "priced": scored.join(prices, on="match_id", how="semi"),
    }
    is_fair = pl.col("has_shots") | ~pl.col("model").is_in(list(needing_shots))
    if not scored.select(is_fair.all()).item():
        scopes = {scope: rows.filter(is_fair.all().over("model")) for scope, rows in scopes.items()}
        scopes["with_shots"] = scored.filter(is_ours, "has_shots")
    return {
        "backtest_scores": BACKTEST_SCORES.concat(
            _summary(rows, against).with_columns(scope=pl.lit(scope)) for scope, rows in scopes.items()
        ),
        "forecast_calibration": FORECAST_CALIBRATION.conform(_bands(scored.filter(is_fair))),
    }


def _comparable(prices: pl.DataFrame) -> pl.DataFrame:
    """The bookmakers who priced about the same matches as the busiest, on those that they all priced."""
    busiest = prices.filter(pl.col("model") == pl.col("model").mode().max())
    is_shared = pl.col("match_id").is_in(busiest["match_id"].implode())
    prices = prices.filter(is_shared.sum().over("model") >= LEAST_COVERAGE * busiest.height)
    if prices["model"].is_in(MARKET).any():
        prices = prices.filter(pl.col("model").is_in(MARKET))
    return prices.filter(pl.len().over("match_id") == pl.col("model").n_unique())


def per_match(rows: pl.DataFrame) -> pl.DataFrame:
    margin = pl.col("home_goals") - pl.col("away_goals")
    rows = rows.with_columns(is_home=margin > 0, is_draw=margin == 0, is_away=margin < 0)
    home, draw, away = (pl.col(f"p_{outcome}") - pl.col(f"is_{outcome}") for outcome in RESULTS)
    given = pl.sum_horizontal(pl.col(f"p_{outcome}") * pl.col(f"is_{outcome}") for outcome in RESULTS)
    return rows.with_columns(
        brier=home**2 + draw**2 + away**2, log_loss=-given.clip(1e-12).log(), rps=(home**2 + away**2) / 2
    )


def _summary(rows: pl.DataFrame, against: str) -> pl.DataFrame:
    impact = rows.filter(pl.col("model") == against).select("match_id", *SCORES)
    columns = {"matches": pl.len()}
    for score in SCORES:
        gap = pl.col(score) - pl.col(f"{score}_impact")
        reach = 1.96 * gap.std() / np.sqrt(max(impact.height, 1))
        columns |= {score: pl.col(score).mean(), f"{score}_gap": gap.mean()}
        columns |= {f"{score}_gap_low": gap.mean() - reach, f"{score}_gap_high": gap.mean() + reach}
    miss = (pl.col("stated") - pl.col("observed")).abs() * pl.col("forecasts")
    calibration = _bands(rows).group_by("model").agg(calibration_error=miss.sum() / pl.col("forecasts").sum())
    paired = rows.join(impact, on="match_id", suffix="_impact")
    return paired.group_by("model").agg(**columns).join(calibration, on="model").sort("brier", "model")


def _bands(rows: pl.DataFrame) -> pl.DataFrame:
    chances = pl.concat(rows.select("model", stated=f"p_{outcome}", observed=f"is_{outcome}") for outcome in RESULTS)
    return (
        chances.group_by("model", band=(pl.col("stated") * BANDS).floor())
        .agg(pl.col("stated", "observed").mean(), forecasts=pl.len())
        .sort("model", "band")
    )
