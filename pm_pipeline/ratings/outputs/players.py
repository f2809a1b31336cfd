"""Who each player is: their usual position, and where they last played."""

import datetime as dt

import polars as pl

from pm_pipeline.feeds.schema import PEOPLE, TEAM_ID
from pm_pipeline.names import fold
from pm_pipeline.ratings.outputs.activity import with_activity
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import BOOL, DATE, TEXT, Table

SUMMER_BREAK = dt.timedelta(days=90)
PLAYERS = Table(
    "players",
    "One row per player who was on the pitch. One who came on unnamed has an id and no name",
    {
        **PEOPLE.columns,
        "position": (TEXT, "GK, DF, MF or FW: where they played most minutes"),
        "role": (TEXT, "GK, CB, FB, DM, CM, AM, W or CF, likewise; NULL if no feed shows it"),
        "team": (TEXT, "Their latest club, or their national team if they have none"),
        "league": (TEXT, "That club's latest league; NULL if it is known only from cups or internationals"),
        "team_id": TEAM_ID,
        "last_played": (DATE, "The day of their latest match before the rating date, or failing that after it"),
        "is_active": (BOOL, "That is within 300 days of the rating date, or of the end of their league's data"),
        "contract_end": (DATE, "When their contract ends; NULL if that was not known on the rating date"),
        "search_name": (TEXT, "Their names in lower case and without accents"),
    },
)


def known_contracts(profiles: pl.DataFrame, corpus: Corpus, rating_date: dt.date | None) -> pl.DataFrame:
    """A source made after the rating date is hindsight. With no such date, ratings stand through a summer break."""
    day = rating_date or (corpus.day_after + SUMMER_BREAK if corpus.matches.height else dt.date.min)
    return profiles.filter((pl.col("as_of") <= day).fill_null(True)).select("player_id", "contract_end")


def describe_players(
    corpus: Corpus, known: Corpus, contracts: pl.DataFrame, rating_date: dt.date | None
) -> pl.DataFrame:
    """`known` is the part of `corpus` before the rating date. A later match places only those new in it."""
    sides = corpus.sides().with_columns(is_known=pl.col("match_id").is_in(known.matches["match_id"].implode()))
    order = [pl.col("is_known"), pl.col("kind") != "international", "date", "match_id"]
    played = corpus.appearances_with(
        "date", *sides.select("is_known", order=pl.arg_sort_by(order, maintain_order=True).arg_sort()).get_columns()
    )
    sides = sides.sort(order, maintain_order=True).with_row_index("order")
    leagues = sides.filter(pl.col("kind") == "league").group_by("team_id").agg(pl.col("league").last())
    positions, roles = (
        played.select("player_id", name, "minutes")
        .drop_nulls(name)
        .group_by("player_id", name)
        .agg(pl.col("minutes").sum().round(3))
        .sort("minutes", name)
        .group_by("player_id")
        .agg(pl.col(name).last())
        for name in ("position", "role")
    )
    players = (
        played.group_by("player_id")
        .agg(pl.col("order").max(), last_played=pl.col("date").filter("is_known").max().fill_null(pl.col("date").max()))
        .join(sides.select("order", "team_id", "team"), on="order")
        .join(leagues, on="team_id", how="left")
        .join(positions, on="player_id", how="left")
        .join(roles, on="player_id", how="left")
        .join(corpus.people.drop("position"), on="player_id", how="left")
        .join(contracts, on="player_id", how="left")
        .sort("player_id")
    )
    # A feed without roles still marks goalkeepers, so one match in goal would decide an outfield player's role.
    players = players.with_columns(
        pl.when((pl.col("role") == "GK") == pl.col("position").eq_missing("GK")).then("role")
    )
    players = with_activity(
        players, known.matches, rating_date or (known.day_after if known.matches.height else dt.date.max)
    )
    names = players.select(pl.concat_str("name", "full_name", separator=" ", ignore_nulls=True)).to_series()
    return PLAYERS.conform(players.with_columns(search_name=pl.Series(map(fold, names), dtype=TEXT)))
