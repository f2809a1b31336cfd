"""What players like each one usually cost."""

import datetime as dt

import numpy as np
import polars as pl

from pm_pipeline.ratings.schema import FEW_MINUTES
from pm_pipeline.recruitment.schema import PLAYER_VALUES
from pm_pipeline.spans import YEAR_DAYS

OLDEST_VALUE = dt.timedelta(days=730)
FEWEST_PLAYERS, CALLED_SHARE = 100, 0.2
GROUP_PENALTY = 1.0  # a role or league with hardly any valued players stays near the rest


def player_values(players: pl.DataFrame, valuations: pl.DataFrame, day: dt.date) -> pl.DataFrame:
    """`players` are the rated ones, with their impact on `day` and their columns of `players`."""
    known = valuations.filter(pl.col("date").is_between(day - OLDEST_VALUE, day, "left"), pl.col("value_eur") > 0)
    latest = known.sort("date", "value_eur").unique("player_id", keep="last").rename({"date": "valued_on"})
    minutes = pl.col("minutes")
    rows = players.with_columns(
        club=((pl.col("rating") * minutes).sum() / minutes.sum()).over("team_id"),
        age=(day - pl.col("birth_date")).dt.total_days() / YEAR_DAYS,
    ).join(latest, on="player_id", maintain_order="left")
    # Without an age, a veteran would look cheap.
    judged = rows.filter("is_active", minutes >= FEW_MINUTES, pl.col("age").is_not_null())
    if judged.height < FEWEST_PLAYERS:
        return PLAYER_VALUES.gather([rows])
    terms, logs = _terms(judged), judged["value_eur"].log().to_numpy()
    penalties = np.where(np.isin(terms, (0, 1)).all(axis=0), GROUP_PENALTY, 1e-6)
    usual = logs.mean() + terms @ np.linalg.solve(terms.T @ terms + np.diag(penalties), terms.T @ (logs - logs.mean()))
    low, high = np.quantile(logs - usual, [CALLED_SHARE, 1 - CALLED_SHARE])
    verdicts = np.select([logs - usual < low, logs - usual > high], ["cheap", "dear"], "fair")
    found = judged.select("player_id", usual_value_eur=np.exp(usual), verdict=verdicts)
    return PLAYER_VALUES.conform(rows.join(found, on="player_id", how="left", maintain_order="left"))


def _terms(players: pl.DataFrame) -> np.ndarray:
    """Prices differ by league, club and time on the pitch. Allowing for those finds players whose value then rises."""
    age, is_keeper = pl.col("age") - 26, pl.col("position").eq_missing("GK")
    measures = players.select(
        "rating",
        "club",
        age,
        star=pl.col("rating") ** 2,
        curve=age**2,
        keeper=is_keeper * age,
        play=pl.col("minutes").sqrt(),
    )
    groups = players.select("league", role=pl.coalesce("role", "position")).to_dummies()
    return np.column_stack([measures.select(pl.all() - pl.all().mean()).to_numpy(), groups.to_numpy()])
