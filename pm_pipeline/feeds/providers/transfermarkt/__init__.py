"""The tables of dcaribou/transfermarkt-datasets, as it publishes them or as Kaggle does."""

import polars as pl

from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.providers.transfermarkt import games, players
from pm_pipeline.feeds.providers.transfermarkt.competitions import chosen, described
from pm_pipeline.feeds.providers.transfermarkt.play import with_play
from pm_pipeline.feeds.providers.transfermarkt.tables import MARKS, UNUSED, Tables, newest_edition
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular.sheet import column_key
from pm_pipeline.feeds.tabular.sheet_files import TEXT_SUFFIXES, header_candidates
from pm_pipeline.settings import TransfermarktSettings

KEYS = {table: set(map(column_key, columns.split())) for table, columns in (MARKS | UNUSED).items()}
OF_MATCHES = ("games", "game_lineups", "game_events")


def recognise(file: SourceFile, head: str) -> Label | None:
    if file.location.suffix.lower() not in TEXT_SUFFIXES and file.location.stem.lower() not in KEYS:
        return None  # only a text file shows its header without being read whole
    headers = header_candidates(file, head, set().union(*KEYS.values()))
    table = next((table for table, keys in KEYS.items() if any(header >= keys for header in headers)), None)
    if table in UNUSED:
        return Label("unused", str(file))
    return Label(table, "Transfermarkt's tables") if table else None


def read(delivery: Delivery, choice: TransfermarktSettings) -> Feed:
    delivery, notes = newest_edition(delivery)
    tables = Tables(delivery)
    competitions = described(tables)
    listed = games.listed_games(tables, competitions)
    named = games.lineups(tables)
    frames = players.reference_tables(tables, listed, named) | {"leagues": competitions.drop_nulls(["country", "tier"])}
    missing = [table for table in OF_MATCHES if table not in delivery]
    if missing and len(missing) < len(OF_MATCHES):
        notes.append(f"{tables.folder}: there is no {missing[0]} table, so none of Transfermarkt's matches is read")
    elif not missing:
        wanted = chosen(listed, competitions, choice, tables.folder).filter(pl.col("match_id").is_not_null())
        of_matches, left_out = with_play(tables, wanted, named, frames["profiles"])
        frames, notes = frames | of_matches, notes + left_out
    return Feed.of(frames, [*notes, *tables.notes()])


PROVIDER = Provider("transfermarkt", recognise, group_by_key, read)
