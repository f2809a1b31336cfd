"""Market values and odds for simulated matches, which know the truth but for some noise."""

import datetime as dt

import numpy as np
import polars as pl
from scipy.special import ndtr


def valuations_of(tables, seed=0):
    """Every 100 days, from before the first match."""
    days = pl.date_range(dt.date(2016, 7, 1), tables["matches"]["date"].max(), "100d", eager=True)
    rows = tables["truth"].join(days.to_frame("date"), how="cross")
    noise = np.random.default_rng(seed).normal(0, 0.5, rows.height)
    return rows.select("player_id", "date", value_eur=(15 + 15 * pl.col("rating") + noise).exp().round())


def chances_of(tables):
    """Each match, with `p_home`, `p_draw` and `p_away` from its starters' true ratings."""
    starters = tables["lineups"].filter("starter").join(tables["truth"], on="player_id")
    leads = starters.group_by("match_id").agg(
        lead=(pl.col("rating") * pl.when(side="home").then(1).otherwise(-1)).sum()
    )
    matches = tables["matches"].join(leads, on="match_id", maintain_order="left")
    z = (matches["lead"].to_numpy() + 0.35) / 1.6
    home, away = ndtr(z - 0.33), ndtr(-z - 0.33)
    return matches.with_columns(p_home=home, p_draw=1 - home - away, p_away=away)


def odds_file_of(tables):
    """In football-data.co.uk's layout."""
    prices = {
        f"PSC{letter}": 0.97 / pl.col(f"p_{result}")
        for letter, result in zip("HDA", ("home", "draw", "away"), strict=True)
    }
    names = {"Div": "league", "Date": "date", "HomeTeam": "home_team", "AwayTeam": "away_team"}
    return chances_of(tables).select(**names, FTHG="home_goals", FTAG="away_goals", **prices)


def with_prefix(frame):
    return frame.with_columns(("tables:" + pl.selectors.ends_with("_id").as_expr()).name.keep())
