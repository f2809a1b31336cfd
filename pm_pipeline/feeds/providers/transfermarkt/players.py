"""What Transfermarkt says of players apart from any game. Their present clubs and values are not taken as facts."""

import datetime as dt

import polars as pl

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.providers.transfermarkt.tables import Tables, ids
from pm_pipeline.feeds.schema import MEMBERSHIPS
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.table import DATE, FLOAT, INT, TEXT, Frames

NO_END = dt.date(2100, 1, 1)


def reference_tables(tables: Tables, games: pl.DataFrame, lineups: pl.DataFrame) -> Frames:
    players, valuations = _players(tables), _valuations(tables)
    season_start = pl.date("last_season", 7, 1)
    days = pl.concat(
        [games.drop_nulls("home_goals")["date"], valuations["date"], players.select(season_start).to_series()]
    )
    played = lineups.join(games.select("match_id", until="date"), on="match_id")
    last_club = players.with_columns(until=season_start.dt.offset_by("1y"))
    transfers, next_move = _transfers(tables), pl.col("date").shift(-1).over("player_id").fill_null(NO_END)
    left = transfers.select("player_id", team_id="from_team_id", until="date")
    joined = transfers.select("player_id", team_id="to_team_id", first="date", until=next_move)
    memberships = MEMBERSHIPS.gather([played, last_club, left, joined]).drop_nulls(["team_id", "until"])
    first = pl.col("first").min()
    return {
        "profiles": players.with_columns(as_of=pl.lit(days.max(), DATE)),
        "valuations": valuations,
        "transfers": transfers,
        "memberships": memberships.join(players, on="player_id", how="semi")
        .group_by("player_id", "team_id")
        .agg(first, pl.col("until").max()),
    }


def _players(tables: Tables) -> pl.DataFrame:
    sheet = tables.sheet("players")
    rows = pl.DataFrame(
        [
            ids(sheet, "player_id", required=True),
            ids(sheet, "current_club_id").alias("team_id"),
            *(sheet.parse(column, cells.name, TEXT) for column in ("name", "first_name", "last_name")),
            *(sheet.parse(column, vocabulary.position, TEXT) for column in ("sub_position", "position")),
            sheet.parse("country_of_citizenship", cells.name, TEXT).alias("nationality"),
            sheet.parse("last_season", lambda cell: int(cells.season(cell)[:4]), INT),
            read_dates(sheet, "date_of_birth").alias("birth_date"),
            read_dates(sheet, "contract_expiration_date").alias("contract_end"),
        ]
    )
    full_name = pl.concat_str("first_name", "last_name", separator=" ", ignore_nulls=True)
    return (
        rows.drop_nulls("player_id")
        .unique("player_id", keep="first", maintain_order=True)
        .with_columns(
            full_name=pl.when(full_name != "", full_name != pl.col("name")).then(full_name),
            position=pl.coalesce("sub_position", "position"),
        )
    )


def _valuations(tables: Tables) -> pl.DataFrame:
    sheet = tables.sheet("player_valuations")
    columns = [
        ids(sheet, "player_id", required=True),
        read_dates(sheet, "date", required=True),
        sheet.parse("market_value_in_eur", cells.euros, FLOAT).alias("value_eur"),
    ]
    return pl.DataFrame(columns).drop_nulls().filter(pl.col("value_eur") > 0)


def _transfers(tables: Tables) -> pl.DataFrame:
    sheet = tables.sheet("transfers")
    columns = [
        ids(sheet, "player_id"),
        read_dates(sheet, "transfer_date").alias("date"),
        *(ids(sheet, f"{end}_club_id").alias(f"{end}_team_id") for end in ("from", "to")),
    ]
    return pl.DataFrame(columns).drop_nulls(["player_id", "date"]).sort("date", "to_team_id")
