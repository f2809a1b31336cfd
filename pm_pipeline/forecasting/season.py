"""The rest of a season, played many times, with each club's strength in doubt and drifting."""

import datetime as dt

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import IS_PLAYED, SIDES
from pm_pipeline.forecasting.forecaster import Forecaster, with_next_matches
from pm_pipeline.forecasting.outlook import MARGIN_SPREAD, POINTS, Outlook, edge_of
from pm_pipeline.forecasting.schedule import rest_of_season
from pm_pipeline.forecasting.schema import SEASON_FORECASTS, SEASON_FORMATS
from pm_pipeline.table import Frames

RUNS = 10_000
# Standard deviations in goals per 90: of what impact cannot see in a club, and of its change from match to match.
UNSEEN, DRIFT = 0.1, 0.035


def forecast_seasons(forecaster: Forecaster, matches: pl.DataFrame, today: dt.date) -> Frames:
    """Of each league's latest season. `matches` are the played ones, and then the fixtures, in order."""
    tables, formats = [], []
    for (league,), its in matches.filter(kind="league").group_by("league", maintain_order=True):
        *earlier, season = its["season"].unique().sort()
        current, previous = (its.filter(pl.col("season").is_in(each)) for each in ([season], earlier[-1:]))
        rest = rest_of_season(current, previous.filter(IS_PLAYED), today)
        clubs = forecaster.levels.filter(pl.col("team_id").is_in([*current["home_team_id"], *current["away_team_id"]]))
        if (
            rest.fixtures is not None
            and clubs.height < pl.concat([current["home_team_id"], current["away_team_id"]]).n_unique()
        ):
            rest = rest._replace(note="Some of its clubs have no sound match, and so no strength.", fixtures=None)
        formats.append(
            {"league": league, "season": season, "is_simulated": rest.fixtures is not None, "note": rest.note}
        )
        if rest.fixtures is not None:
            table = final_table(forecaster, clubs, current.filter(IS_PLAYED), rest.fixtures)
            tables.append(table.with_columns(league=pl.lit(league), season=pl.lit(season)))
    return {
        "season_forecasts": SEASON_FORECASTS.concat(tables).sort("league", maintain_order=True),
        "season_formats": SEASON_FORMATS.from_rows(formats).sort("league"),
    }


def final_table(
    forecaster: Forecaster, clubs: pl.DataFrame, played: pl.DataFrame, fixtures: pl.DataFrame
) -> pl.DataFrame:
    """`clubs` are rows of `club_levels`. Clubs that are level on points are parted by goal difference."""
    rng, numbers = np.random.default_rng(0), pl.Enum(clubs["team_id"])
    past, coming = (
        rows.select(pl.col(f"{side}_team_id").cast(numbers).to_physical().cast(pl.Int64) for side in SIDES).to_numpy()
        for rows in (played, fixtures)
    )
    margins = (played["home_goals"] - played["away_goals"]).to_numpy()
    now, difference = (
        np.bincount(past.ravel(), each.ravel(), clubs.height)
        for each in (POINTS[1 - np.sign(margins)], np.outer(margins, [1, -1]))
    )
    points, differences = (np.repeat(each[:, None], RUNS, axis=1).astype(float) for each in (now, difference))
    errors = np.hypot(clubs["level_error"].to_numpy(), UNSEEN)[:, None] * rng.standard_normal(points.shape)
    matchups = forecaster.matchups(with_next_matches(fixtures))
    for pair, margin, has_home, openness in zip(
        coming, matchups.margin, matchups.has_home, matchups.openness, strict=True
    ):
        true_margin = margin + errors[pair[0]] - errors[pair[1]]
        chances = forecaster.probit.chances(Outlook(edge_of(true_margin, has_home, 0), openness), has_home)
        luck = rng.random(RUNS)
        result = (luck > chances[:, 0]).astype(int) + (luck > 1 - chances[:, 2])
        points[pair] += POINTS[result].T
        differences[pair] += np.outer(
            [1, -1], (1 - result) * np.maximum((1 - result) * true_margin / 2 + MARGIN_SPREAD, 1)
        )
        errors[pair] += DRIFT * rng.standard_normal((2, RUNS))
    places = np.lexsort((rng.random(points.shape), -differences, -points), axis=0).argsort(axis=0)
    p_places = np.array([np.bincount(each, minlength=clubs.height) for each in places]) / RUNS
    low, high = np.quantile(
        points + rng.uniform(-0.5, 0.5, points.shape) * (points.std(axis=1, keepdims=True) > 0), [0.1, 0.9], axis=1
    )
    return (
        clubs.select("team_id", "team")
        .with_columns(
            played=np.bincount(past.ravel(), minlength=clubs.height),
            points_now=now.astype(int),
            points=points.mean(axis=1),
            points_low=low.clip(points.min(axis=1)).round(1),
            points_high=high.clip(max=points.max(axis=1)).round(1),
            p_first=p_places[:, 0],
            p_places=pl.Series(p_places.tolist()),
        )
        .sort("points", "team_id", descending=[True, False])
    )
