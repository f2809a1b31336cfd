"""Linking market values to players, and countries and tiers to leagues."""

import re

import polars as pl

from pm_pipeline.feeds.schema import LEAGUES, VALUATIONS
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.similarity import league_key

# As the providers name them after their country, with `|` between tiers from the top down.
LADDERS = {
    "England": "Premier League | Championship, League Championship | League One | League Two | National League",
    "Spain": "La Liga, Primera División | La Liga 2, Segunda División",
    "Germany": "Bundesliga, 1. Bundesliga | 2. Bundesliga | 3. Liga",
    "Italy": "Serie A | Serie B",
    "France": "Ligue 1 | Ligue 2",
    "Netherlands": "Eredivisie | Eerste Divisie",
    "Portugal": "Primeira Liga | Segunda Liga",
    "Russia": "Premier League",
}
WELL_KNOWN = {
    league_key(f"{country} {name}"): (country, tier)
    for country, ladder in LADDERS.items()
    for tier, names in enumerate(ladder.split("|"), 1)
    for name in names.split(",")
}


def link_valuations(rows: pl.DataFrame, player_ids: pl.Series, links: pl.DataFrame) -> pl.DataFrame:
    """An id is one of plain tables, with or without leading zeros, or is written with its feed as in `wyscout:3359`."""
    ids = {an_id: an_id for an_id in player_ids} | same_as(links, "player")
    spellings = {re.sub(":0+", ":", an_id): ours for an_id, ours in sorted(ids.items())}
    spellings |= {f"tables:{an_id}": ours for an_id, ours in ids.items()} | ids
    written = pl.col("player_id")
    found = (
        each.replace_strict(spellings, default=None, return_dtype=pl.String)
        for each in (written, written.str.replace(":0+", ":"))
    )
    linked = rows.with_columns(pl.coalesce(found)).drop_nulls()
    return VALUATIONS.conform(linked.group_by("player_id", "date").agg(pl.col("value_eur").unique().median())).sort(
        pl.all()
    )


def link_tiers(rows: pl.DataFrame, matches: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """The first row for a league decides, then a row for a name like it, and then what its name says."""
    same, rows = same_as(links, "league"), rows.reverse()
    told = {same.get(league, league): (country, tier) for league, country, tier in rows.iter_rows()}
    names = matches.filter(kind="league")["league"].unique().sort()
    alike = WELL_KNOWN | {
        league_key(league): place for league, place in told.items() if league_key(league) and league not in names
    }
    places = {name: told.get(name) or alike.get(league_key(name)) for name in names}
    return LEAGUES.from_rows(
        {"league": name, "country": place[0], "tier": place[1]} for name, place in places.items() if place
    )
