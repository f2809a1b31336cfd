"""Whether ratings measure the player, which forecasts cannot say: clubs alone forecast nearly as well.

Both tests use monthly ratings from before the matches.
"""

import datetime as dt
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from pm_pipeline.evaluation.schema import PLAYER_TESTS
from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.design.results import XG_SHARE, priced_margins
from pm_pipeline.stints.corpus import Corpus

ELEVENS_COMPARED, FEWEST_MATCHES = 6, 100
STARTS_COUNTED = 25  # matches: the span over which counting starts did best
FEWEST_CLUB_SEASONS, FULL_SEASON_MATCHES = 30, 20
SPELL = ["team_id", "league", "season"]
AS_NUMBER = pl.col("player_id").hash()  # numbers are quicker to join, and no id is shown
# A side's place among its club's league matches: in all, and in that season.
ROUND, OF_SEASON = (pl.col("date").rank("dense").over(keys).cast(pl.Int32) for keys in (["team_id"], SPELL))


def measure_players(
    corpus: Corpus,
    history_on: Callable[[pl.Series], pl.DataFrame],
    odds: pl.DataFrame,
    stint_targets: pl.DataFrame,
    first: dt.date,
) -> pl.DataFrame:
    """The line-up test is of the matches from `first` on. The signing test needs every summer that there is."""
    played = (
        corpus.only("appearances")
        .where(pl.col("kind") == "league")
        .appearances_with("date", *SPELL, ROUND.alias("round"), OF_SEASON.alias("of_season"))
        .drop("position", "role", "last_stint")
        .with_columns(AS_NUMBER)
    )
    moves = _price_moves(odds.join(corpus.matches.filter(pl.col("date") >= first), on="match_id", how="semi"))
    elevens = _elevens(played.with_columns(pl.col("team_id").hash()), moves)
    seasons = _seasons(corpus, odds, stint_targets)
    used = pl.concat([elevens["rating_date"], seasons["rating_date"]]).unique()
    squads, elevens = _squads(played, seasons), elevens.join(moves, on="match_id")
    return PLAYER_TESTS.from_rows(
        row | {"model": model}
        for (model,), ratings in history_on(used).with_columns(AS_NUMBER).partition_by("model", as_dict=True).items()
        for row in (*_lineup_test(elevens, ratings), *_signing_test(squads, seasons, ratings))
    )


def _priced_margins(odds: pl.DataFrame, bookmaker: str) -> pl.DataFrame:
    prices = odds.filter(bookmaker=bookmaker)
    return prices.select("match_id").with_columns(margin=priced_margins(prices.select("p_home", "p_away").to_numpy()))


def _price_moves(odds: pl.DataFrame) -> pl.DataFrame:
    both = _priced_margins(odds, "pinnacle_closing").join(_priced_margins(odds, "pinnacle"), on="match_id")
    return both.select("match_id", move=pl.col("margin") - pl.col("margin_right"))


def _elevens(played: pl.DataFrame, moves: pl.DataFrame) -> pl.DataFrame:
    """Each player's start today, less their share of the side's last six elevens of the season, where prices moved.

    `starts` counts their starts in the club's latest matches.
    """
    starters = played.select("team_id", "round", "player_id", "first_stint").filter(first_stint=1)
    sides = (
        played.select("team_id", "round", "match_id", "side", "date", "of_season")
        .join(moves, on="match_id", how="semi")
        .filter(pl.col("of_season") > ELEVENS_COMPARED)
        .unique()
    )
    firsts = sides.group_by("team_id").agg(first=pl.col("round").min() - ELEVENS_COMPARED)
    # An earlier start would be in both of the counts whose difference is taken.
    starters = starters.join(firsts, on="team_id").filter(pl.col("round") >= pl.col("first") - STARTS_COUNTED)
    compared = starters.filter(pl.col("round") >= pl.col("first"))
    shares = pl.concat(
        compared.select("team_id", "player_id", pl.col("round") + ago, change=-1 / ELEVENS_COMPARED if ago else 1.0)
        for ago in range(ELEVENS_COMPARED + 1)
    )
    changes = shares.group_by("team_id", "round", "player_id").sum().join(sides, on=["team_id", "round"]).sort("round")
    careers = starters.sort("round").select(
        "team_id", "player_id", at="round", starts=pl.col("round").cum_count().over("team_id", "player_id")
    )

    def starts_until(ago: int) -> pl.Series:
        earlier = changes.with_columns(at=pl.col("round") - ago)
        return earlier.join_asof(careers, on="at", by=["team_id", "player_id"], check_sortedness=False)[
            "starts"
        ].fill_null(0)

    return changes.with_columns(
        pl.col("change") * pl.when(side="home").then(1).otherwise(-1),
        starts=(starts_until(1) - starts_until(1 + STARTS_COUNTED)).cast(pl.Float64),
        rating_date=pl.col("date").dt.month_start(),
    ).filter(pl.col("side").n_unique().over("match_id") == 2)


def _lineup_test(elevens: pl.DataFrame, ratings: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """Prices move when team news comes out. Do they move as the ratings say that they should?"""
    rated = elevens.join(
        ratings.select("player_id", "rating_date", "rating"), on=["player_id", "rating_date"], how="left"
    )
    # One with no rating yet counts as the weakest of those who have played for the side lately.
    rating = pl.col("rating").fill_null(pl.col("rating").min().over("match_id", "side"))
    found = (
        rated.with_columns(rating)
        .filter(pl.col("rating").is_not_null().all().over("match_id"))
        .group_by("match_id", "move")
        .agg(rated=pl.col("rating").dot("change"), counted=pl.col("starts").dot("change"))
        .sort("match_id")
    )
    if found.height < FEWEST_MATCHES:
        return
    (_, ours, counted), (_, _, between), _ = np.corrcoef(found.drop("match_id").to_numpy().T)
    beyond = (ours - counted * between) / np.sqrt((1 - counted**2) * (1 - between**2))
    for measure, estimate in {"ratings": ours, "counting_starts": counted, "beyond_counting_starts": beyond}.items():
        error = (1 - estimate**2) / np.sqrt(found.height)
        yield {"test": "lineups", "measure": measure, "cases": found.height, "estimate": estimate, "std_error": error}


def _seasons(corpus: Corpus, odds: pl.DataFrame, stint_targets: pl.DataFrame) -> pl.DataFrame:
    """Each club's mean margin in each season of a league, by three measures, beside that of the season before."""
    xg = stint_targets.drop_nulls("home_xg").group_by("match_id").agg(xg=(pl.col("home_xg") - pl.col("away_xg")).sum())
    margins = (
        corpus.matches.select("match_id", goals=pl.col("home_goals") - pl.col("away_goals"))
        .join(xg, on="match_id", how="left")
        .join(_priced_margins(odds, "pinnacle_closing"), on="match_id", how="left")
        .select(
            "match_id",
            "goals",
            xg_blend=XG_SHARE * pl.col("xg") + (1 - XG_SHARE) * pl.col("goals"),
            closing_prices="margin",
        )
    )
    measures, sign = pl.col(margins.columns[1:]), pl.when(side="home").then(1).otherwise(-1)
    seasons = (
        corpus.sides()
        .filter(kind="league")
        .join(margins, on="match_id")
        .group_by(SPELL)
        .agg(
            pl.when(measures.count() >= FULL_SEASON_MATCHES).then((measures * sign).mean()).name.keep(),
            pl.col("date").min(),
        )
        .sort("date", *SPELL)
    )
    start = pl.col("date").min().over("league", "season")
    return seasons.with_columns(
        pl.col("season", "date", *margins.columns[1:]).shift().over("team_id", "league").name.prefix("last_"),
        rating_date=pl.when(start.dt.month() >= 7)
        .then(pl.date(start.dt.year(), 7, 1))
        .otherwise(start.dt.month_start()),
    ).filter(pl.col("date") - pl.col("last_date") < pl.duration(days=550))


def _squads(played: pl.DataFrame, seasons: pl.DataFrame) -> pl.DataFrame:
    """Each player's `share` of a place in the club's eleven in each of the seasons, and their `share_before`."""
    shares = played.group_by(*SPELL, "player_id").agg(pl.col("minutes").sum())
    shares = shares.select(
        *SPELL, "player_id", share=TEAM_SIZE * pl.col("minutes") / pl.col("minutes").sum().over(SPELL)
    )
    now, before = (
        seasons.select(*SPELL, "rating_date", its=its)
        .join(shares.rename({"season": "its"}), on=["team_id", "league", "its"])
        .drop("its")
        for its in ("season", "last_season")
    )
    return now.join(before, on=[*SPELL, "rating_date", "player_id"], how="full", coalesce=True, suffix="_before")


def _signing_test(squads: pl.DataFrame, seasons: pl.DataFrame, ratings: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """Does a club gain what its arrivals' ratings promised, given last season, who left, and how many came?"""
    share, old_share, rating = pl.col("share"), pl.col("share_before"), pl.col("rating")
    over_old = rating - (rating * old_share).sum() / old_share.filter(rating.is_not_null()).sum()
    changes = (
        squads.join(ratings.select("player_id", "rating_date", "rating"), on=["player_id", "rating_date"], how="left")
        .group_by(SPELL)
        .agg(
            arrivals=(share * over_old).filter(old_share.is_null()).sum(),
            departures=(old_share * over_old).filter(share.is_null()).sum(),
            came=share.filter(old_share.is_null()).sum(),
            came_unrated=share.filter(old_share.is_null() & rating.is_null()).sum(),
            left=old_share.filter(share.is_null()).sum(),
        )
        .drop_nans()
    )
    for measure in ("goals", "xg_blend", "closing_prices"):
        rows = (
            seasons.join(changes, on=SPELL, maintain_order="left")
            .select(measure, pl.lit(1), *changes.columns[len(SPELL) :], f"last_{measure}")
            .drop_nulls()
            .to_numpy()
        )
        if len(rows) >= FEWEST_CLUB_SEASONS and rows[:, 2].any():
            level, terms = rows[:, 0], rows[:, 1:]
            inverse = np.linalg.pinv(terms)
            residuals = level - terms @ inverse @ level
            error = np.sqrt(inverse[1] @ inverse[1] * (residuals @ residuals) / (len(level) - terms.shape[1]))
            yield {
                "test": "signings",
                "measure": measure,
                "cases": len(level),
                "estimate": inverse[1] @ level,
                "std_error": error,
            }
