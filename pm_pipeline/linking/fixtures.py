"""The listed matches that are not rated, under the ids and names of those that are, and each once."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from pm_pipeline.feeds.schema import FEED, IS_PLAYED, MATCHES, SIDES, sides_of
from pm_pipeline.linking.clusters import feed_of
from pm_pipeline.names import fold
from pm_pipeline.similarity import league_key
from pm_pipeline.table import Table

UNRATED_MATCHES = Table(
    "unrated_matches",
    "One row per listed match that is waiting, or that has a result and was rejected",
    MATCHES.columns,
)
CLUBS = ["home_team_id", "away_team_id"]
DAYS_APART = 2
FILLERS = {"fc", "afc", "cf", "ac", "as", "sc", "ssc", "us", "sv", "cd", "club", "de", "calcio", "football", "1"}


def link_unrated(
    listed: pl.DataFrame,
    matches: pl.DataFrame,
    leagues: dict[str, str],
    clubs: dict[str, str],
    rank: Callable[[str], Any],
) -> pl.DataFrame:
    """`leagues` and `clubs` are the links among the accepted `matches`. A feed may have nothing but fixtures."""
    sides = sides_of(matches)
    known = {league_key(name): name for name in sides["league"].unique().sort()}
    listed = listed.drop_nulls(CLUBS).with_columns(pl.col("league").replace(leagues), pl.col(CLUBS).replace(clubs))
    renamed = {
        name: known.get(league_key(name), name) for name in listed["league"].unique() if name not in sides["league"]
    }
    listed = listed.with_columns(pl.col("league").replace(renamed))
    names = dict(sides.select("team_id", "team").unique().rows())
    same = pl.DataFrame(
        list(_clubs_by_name(sides_of(listed), sides, names)),
        dict.fromkeys(("league", "team_id", "known"), pl.String),
        orient="row",
    )
    for side, column in zip(SIDES, CLUBS, strict=True):
        listed = listed.join(same.rename({"team_id": column}), on=["league", column], how="left")
        listed = listed.with_columns(pl.coalesce("known", column).alias(column)).drop("known")
        listed = listed.with_columns(
            pl.col(column).replace_strict(names, default=pl.col(f"{side}_team")).alias(f"{side}_team")
        )
    ranks = pl.Series(map(rank, listed["match_id"]), dtype=pl.Int32)
    return _once(listed.sort(~IS_PLAYED, ranks, "match_id"), matches)


def _clubs_by_name(listed: pl.DataFrame, sides: pl.DataFrame, names: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """A league, an id that no accepted match has, and the club of that league whose name has all the words of its."""
    for (league,), its in listed.group_by("league"):
        named = dict(its.select("team_id", "team").drop_nulls().unique().sort(pl.all()).rows())
        others = {each: _words(names[each]) for each in sides.filter(league=league)["team_id"].unique().sort()}
        yield from ((league, each, f"{each}@{league}") for each in named if f"{each}@{league}" in names)
        unknown = {
            each: _words(name) for each, name in named.items() if each not in names and f"{each}@{league}" not in names
        }
        for is_exact in (True, False):
            pairs = [
                (ours, theirs)
                for ours, a in unknown.items()
                for theirs, b in others.items()
                if a == b
                or (not is_exact and feed_of(ours) != feed_of(theirs) and theirs not in named and (a < b or b < a))
            ]
            for ours, theirs in pairs:
                if sum(ours == a or theirs == b for a, b in pairs) == 1:
                    del unknown[ours], others[theirs]
                    yield league, ours, theirs


def _words(name: str) -> set[str]:
    return set(fold(name).split()) - FILLERS or {name}


def _once(listed: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Without those that an accepted match or an earlier row repeats, also after it was put off."""
    rows = MATCHES.concat([matches, listed]).with_columns(FEED, is_played=IS_PLAYED).with_row_index("order")
    days = (pl.col("date_right") - pl.col("date")).dt.total_days()
    is_same_season = (pl.col("league") == pl.col("league_right")) & (pl.col("season") == pl.col("season_right"))
    is_foreign = pl.col("feed") != pl.col("feed_right")
    was_put_off = is_same_season & ~pl.col("is_played") & (days > 0).fill_null(True) & pl.col("is_played_right")
    unrated = rows.slice(matches.height)
    repeats = unrated.join(rows, on=CLUBS).filter(
        pl.col("order_right") < pl.col("order"), (days.abs() <= DAYS_APART * is_foreign) | (is_foreign & was_put_off)
    )
    kept = unrated.join(repeats, on="order", how="anti").filter(pl.col(CLUBS[0]) != pl.col(CLUBS[1]))
    return MATCHES.conform(kept).sort("date", "match_id", nulls_last=True)
