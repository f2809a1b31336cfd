"""Where ratings are heading. Ageing and drift are learned from how the home's own ratings have moved."""

import datetime as dt
from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.feeds.positions import KEEPERS_PEAK_LATER
from pm_pipeline.recruitment.schema import PROJECTIONS, YEARS_AHEAD, Z_80
from pm_pipeline.spans import YEAR_DAYS

USUAL_AGE = 26
KEPT = 0.8  # of one year's movement, in the next
HALF_LIFE_YEARS = 3  # of what is learned; for the doubt, which falls as the ratings mature, a third of that

# The defaults are from six leagues' ratings before July 2020. They count for so many players followed for a year.
WEIGHTS_WORTH, DOUBT_WORTH = 3000, 400
MOST_PER_DATE = 600  # players who are followed from one date share that year's accidents, and count for no more
AGEING = {"any_age": 0.002, "under_21": 0.0, "under_25": 0.0018, "over_25": -0.002, "over_29": -0.0007}
DRIFT = {"from_league": -0.25, "from_club": -0.18, "from_prior": -0.11, "from_opinion": -0.2, "from_own_minutes": -0.17}
PARTS = tuple(DRIFT)
DRIFT |= {"club": 0.07, "league": -0.02, "stands_out": 0.05, "offence": 0.08, "keeper": 0.002, "proven_prior": 0.0}
DOUBT = {"usual": -0.94, "years": 0.41, "youth": 0.12, "experience": -0.1}  # in logs, against the ratings' spread
LEAVING_FROM, LEAVING = 30, 0.044  # each year past that age adds this much to the yearly chance of leaving
LEAST_SPREAD = 0.02
SIZES = np.array([1, 1, 2, 3, 2, *({"keeper": 0.3, "league": 0.2}.get(name, 0.02) for name in DRIFT)])  # of the signs


class Model(NamedTuple):
    weights: np.ndarray  # for `AGEING` and `DRIFT`
    doubt: np.ndarray
    leaving: float

    @classmethod
    def learned(cls, history: pl.DataFrame) -> "Model":
        """From `described` rows on dates that are whole years apart."""
        pairs = _followed(history)
        stayed = pairs.filter("has_stayed")
        moves, signs = (stayed["later"] - stayed["rating"]).to_numpy(), _signs(stayed)
        weight = (stayed["recency"] * stayed["worth"]).to_numpy()
        weights = _toward([*AGEING.values(), *DRIFT.values()], signs, moves, weight, WEIGHTS_WORTH * SIZES**2)
        misses = np.abs(moves - signs @ weights) / stayed["spread"].to_numpy()
        return cls(weights, _doubt(stayed, misses), _leaving(pairs.filter(years_ahead=1)))

    def project(self, today: pl.DataFrame) -> pl.DataFrame:
        rows = today.join(pl.DataFrame({"years_ahead": YEARS_AHEAD}), how="cross").sort("player_id", "years_ahead")
        past_it = (pl.col("age") + pl.col("years_ahead") - 1 - LEAVING_FROM).clip(0)
        return PROJECTIONS.conform(
            rows.with_columns(
                rating=pl.col("rating") + _signs(rows) @ self.weights,
                std_error=pl.col("spread") * np.exp(_doubt_signs(rows) @ self.doubt),
                p_playing=(1 - self.leaving * past_it).clip(0, 1).cum_prod().over("player_id"),
            )
        )


def project(history: pl.DataFrame, day: dt.date) -> pl.DataFrame:
    """`history` has impact on `day` and on some earlier dates, with `birth_date`, `position` and `is_active`."""
    rows = described(history)
    return Model.learned(rows).project(rows.filter(rating_date=day))


def described(history: pl.DataFrame) -> pl.DataFrame:
    """Each player against the others in the league on that date, so that a whole league is not taken for a fluke."""
    minutes = pl.col("minutes") * (pl.col("is_active") + 1e-6)

    def mean(values: pl.Expr, *group: str) -> pl.Expr:
        return ((values * minutes).sum() / minutes.sum()).over("rating_date", *group)

    rating, is_keeper = pl.col("rating"), pl.col("position").eq_missing("GK")
    age = (pl.col("rating_date") - pl.col("birth_date")).dt.total_days() / YEAR_DAYS - KEEPERS_PEAK_LATER * is_keeper
    rows = history.with_columns(
        *(pl.col(part) - mean(pl.col(part), "league") for part in PARTS),
        age=age.fill_null(USUAL_AGE).clip(16, 42),
        league=mean(rating, "league"),
        club=mean(rating, "league", "team_id") - mean(rating, "league"),
        above=rating - mean(rating, "league"),
        keeper=is_keeper.cast(float),
        experience=(pl.col("minutes") / 3000).sqrt(),
    )
    above = pl.col("above")
    return rows.with_columns(
        offence=pl.col("offence") - rating / 2,
        stands_out=above.abs() - mean(above.abs()),
        proven_prior=pl.col("from_prior") * (pl.col("experience") - 1),
        spread=mean(above**2).sqrt().clip(LEAST_SPREAD),
    )


def _followed(history: pl.DataFrame) -> pl.DataFrame:
    """Each active player on each date, with the rating some years `later` and whether the player `has_stayed`."""
    dates, later = history["rating_date"].unique(), pl.col("rating_date").alias("then")
    ends = history.select("player_id", later, later="rating", has_stayed="is_active")
    starts = pl.concat(
        history.filter("is_active")
        .with_columns(years_ahead=years, then=pl.col("rating_date").dt.offset_by(f"{years}y"))
        .filter(pl.col("then").is_in(dates.implode()))
        for years in YEARS_AHEAD
    )
    years_ago = (dates.max() - pl.col("rating_date")).dt.total_days() / YEAR_DAYS
    return starts.join(ends, on=["player_id", "then"], how="left", maintain_order="left").with_columns(
        pl.col("has_stayed").fill_null(False),
        worth=(MOST_PER_DATE / pl.len().over("rating_date", "years_ahead")).clip(None, 1) / pl.col("years_ahead"),
        recency=0.5 ** ((years_ago - pl.col("years_ahead")) / HALF_LIFE_YEARS),
    )


def _signs(rows: pl.DataFrame) -> np.ndarray:
    """By row and weight. Each year adds its ageing and drift, and keeps most of what the years before it added."""
    years, age = rows["years_ahead"].to_numpy(), rows["age"].to_numpy()
    ageing = sum(
        ((year < years) * KEPT ** (years - 1.0 - year))[:, None] * _age_signs(age + year)
        for year in range(YEARS_AHEAD[-1])
    )
    return np.column_stack([ageing, rows.select(list(DRIFT)).to_numpy() * ((1 - KEPT**years) / (1 - KEPT))[:, None]])


def _age_signs(age: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(age)), *np.maximum([21 - age, 25 - age, age - 25, age - 29], 0)])


def _doubt_signs(rows: pl.DataFrame) -> np.ndarray:
    youth = ((USUAL_AGE - pl.col("age")) / 5).clip(0)
    return rows.select(
        usual=1.0, years=pl.col("years_ahead").log(), youth=youth, experience=pl.col("experience") - 1
    ).to_numpy()


def _doubt(rows: pl.DataFrame, misses: np.ndarray) -> np.ndarray:
    """Who is hard to foresee. It is then scaled for 80% of the misses to lie within the 80% interval."""
    signs, default = _doubt_signs(rows), np.array(list(DOUBT.values()))
    if rows.is_empty():
        return default
    weight = (rows["recency"] ** 3 * rows["worth"]).to_numpy()
    excess = misses / np.exp(signs @ default) / np.sqrt(2 / np.pi) - 1
    doubt = default + _toward(0 * default, signs, excess, weight, DOUBT_WORTH * np.array([1, 0.5, 0.5, 0.4]) ** 2)
    scale = np.quantile(misses / np.exp(signs @ doubt), 0.8, weights=weight, method="inverted_cdf") / Z_80
    doubt[0] += np.log(max(scale, 0.1)) * weight.sum() / (weight.sum() + DOUBT_WORTH)
    return doubt


def _leaving(pairs: pl.DataFrame) -> float:
    """Beyond the share that leave the data at any age, as by relegation."""
    years, stays = (pairs["age"] - LEAVING_FROM).clip(0).to_numpy(), pairs["has_stayed"].to_numpy()
    if not stays[years == 0].any():
        return LEAVING
    leaves = 1 - stays / stays[years == 0].mean()
    return max(
        _toward(
            [LEAVING], years[:, None], leaves, (pairs["recency"] * pairs["worth"]).to_numpy(), np.array([DOUBT_WORTH])
        ).item(),
        0,
    )


def _toward(
    defaults: list[float] | np.ndarray, signs: np.ndarray, values: np.ndarray, weight: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """Weighted least squares, drawn toward the defaults."""
    weighted = signs.T * weight
    return defaults + np.linalg.solve(weighted @ signs + np.diag(penalties), weighted @ (values - signs @ defaults))
