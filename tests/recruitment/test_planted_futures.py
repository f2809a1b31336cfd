"""Projections and usual values, on made-up ratings whose ageing and prices are known."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from pm_pipeline.recruitment.projections import PARTS, project
from pm_pipeline.recruitment.schema import Z_80
from pm_pipeline.recruitment.values import player_values

TODAY, PLAYERS = dt.date(2020, 7, 1), 1500


def careers(seed, ageing, noise):
    """Ratings on each 1 July to 2022. They keep 0.8 of themselves, and change by `ageing` for each year past 25."""
    rng, years = np.random.default_rng(seed), []
    born, rating = rng.integers(1978, 2003, PLAYERS), rng.normal(0, noise / 0.6, PLAYERS)
    has_left = np.zeros(PLAYERS, dtype=bool)
    for year in range(2008, 2023):
        age = year - born
        rows = pl.DataFrame({"player_id": [f"P{number}" for number in range(PLAYERS)], "rating": rating, "born": born})
        years.append(
            rows.with_columns(
                **dict.fromkeys(PARTS, 0.0) | {"from_opinion": pl.col("rating")},
                rating_date=dt.date(year, 7, 1),
                birth_date=pl.date("born", 7, 1),
                offence=pl.col("rating") / 2,
                minutes=3000.0,
                is_active=~has_left,
                team_id=pl.int_range(PLAYERS) % 30,
                **{"league": pl.lit("A"), "position": pl.lit("MF"), "role": pl.lit("CM")},
            ).filter(age >= 17)
        )
        rating = 0.8 * rating + ageing * np.maximum(age - 25, 0) + rng.normal(0, noise, PLAYERS)
        has_left |= rng.random(PLAYERS) < 0.08 * (age - 30)
    return pl.concat(years)


@pytest.mark.parametrize(("seed", "ageing", "noise"), [(0, -0.005, 0.02), (1, 0.0, 0.04)])
def test_ageing_doubt_and_leaving_are_learned_from_earlier_years_alone(seed, ageing, noise):
    history = careers(seed, ageing, noise)
    found = project(history.filter(pl.col("rating_date") <= TODAY), TODAY).filter(years_ahead=2)
    now, later = (history.filter(rating_date=TODAY.replace(year=year)) for year in (2020, 2022))
    rows = found.join(now.filter("is_active"), on="player_id", suffix="_now").join(
        later, on="player_id", suffix="_later"
    )
    past_25 = (2020 - rows["born"] - 25).to_numpy()
    truth = 0.64 * rows["rating_now"] + ageing * (0.8 * past_25.clip(0) + (past_25 + 1).clip(0))
    assert (rows["rating"] - truth).std() < 0.4 * (rows["rating_now"] - truth).std()
    assert ((rows["rating_later"] - rows["rating"]).abs() < Z_80 * rows["std_error"]).mean() == pytest.approx(
        0.8, abs=0.06
    )
    old = rows.filter(pl.col("born") <= 1987)
    assert old["p_playing"].mean() == pytest.approx(old["is_active_later"].mean(), abs=0.12)


def test_with_no_past_the_defaults_age_a_player_and_widen_with_the_years():
    found = project(today := careers(0, 0, 0.03).filter(rating_date=TODAY), TODAY).join(
        today, on="player_id", suffix="_now"
    )
    change = (
        found.filter(years_ahead=4)
        .group_by(is_old=pl.col("born") < 1990)
        .agg((pl.col("rating") - pl.col("rating_now")).mean())
    )
    assert change.filter("is_old")["rating"].item() < change.filter(~pl.col("is_old"))["rating"].item() - 0.03
    assert found.select(pl.col("std_error").diff().over("player_id", order_by="years_ahead").min()).item() > 0


def test_a_planted_bargain_is_cheap_and_later_values_are_unknown():
    players = careers(0, 0, 0.03).filter(pl.col("is_active"), rating_date=TODAY)
    usual = (15 + 12 * pl.col("rating") - 0.01 * (pl.col("born") - 1995) ** 2).exp()
    factor = pl.Series(np.resize([0.5, 1, 1, 1, 1, 1, 1, 1, 1, 2], players.height))
    values = players.select("player_id", date=dt.date(2020, 1, 1), value_eur=usual * factor)
    later = values.with_columns(date=TODAY, value_eur=1.0)
    found = player_values(players, pl.concat([values, later]), TODAY)
    assert set(found.filter(factor < 1)["verdict"]) == {"cheap"} and set(found.filter(factor > 1)["verdict"]) == {
        "dear"
    }
    assert (found["usual_value_eur"] / players.select(usual).to_series()).log().abs().mean() < 0.03
    assert player_values(players[:50], values, TODAY)["verdict"].count() == 0
