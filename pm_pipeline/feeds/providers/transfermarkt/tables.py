"""Transfermarkt's tables as sheets. Their columns differ a little between editions."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from pm_pipeline.feeds.provider import Delivery, nearest
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.feeds.tabular.sheet import Sheet, sheet_from_frame
from pm_pipeline.feeds.tabular.sheet_files import read_sheets
from pm_pipeline.table import TEXT

# The columns by which each table is known, and which every edition has.
MARKS = {
    "games": "game_id competition_id season date home_club_id away_club_id home_club_goals away_club_goals",
    "game_events": "game_id minute type club_id player_id description player_in_id",
    "game_lineups": "game_id club_id player_id type position",
    "players": "player_id name date_of_birth sub_position",
    "player_valuations": "player_id date market_value_in_eur",
    "transfers": "player_id transfer_date from_club_id to_club_id",
    "clubs": "club_id name domestic_competition_id",
    "competitions": "competition_id name sub_type type",
}
OTHER_COLUMNS = {
    "games": "round home_club_name away_club_name competition_type",
    "game_events": "game_event_id",
    "game_lineups": "player_name",
    "players": "first_name last_name position country_of_citizenship contract_expiration_date "
    "current_club_id last_season",
    "competitions": "country_name",
}
UNUSED = {
    "appearances": "appearance_id game_id player_id",
    "club_games": "game_id club_id own_goals opponent_id",
    "countries": "country_id country_name country_code",
    "national_teams": "national_team_id name",
}


@dataclass
class Tables:
    delivery: Delivery
    flawed: list[Sheet] = field(default_factory=list)  # without their cells

    @property
    def folder(self) -> str:
        return str(next(iter(self.delivery.values()))[0].location.parent)

    def sheet(self, table: str) -> Sheet:
        """An empty one if the table is not here."""
        columns, files = f"{MARKS[table]} {OTHER_COLUMNS.get(table, '')}".split(), self.delivery.get(table, [])
        if not files:
            return sheet_from_frame(table, pl.DataFrame(schema=dict.fromkeys(columns, TEXT)))
        sheet = next(iter(read_sheets(files[0], columns, only_known=True).values()))
        self.flawed.append(Sheet(sheet.origin, sheet.cells.clear(), sheet.flaws))
        return sheet

    def notes(self) -> Iterator[str]:
        return (note for sheet in self.flawed for note in sheet.notes("it is left out"))


def ids(sheet: Sheet, column: str, required: bool = False) -> pl.Series:
    return sheet.parse(column, cells.identifier, TEXT, required)


def newest_edition(delivery: Delivery) -> tuple[Delivery, list[str]]:
    """One file of each table, and notes on the others. A home may hold several downloads."""
    dated = next((table for table in ("games", "player_valuations") if table in delivery), None)
    candidates = delivery[dated] if dated else next(iter(delivery.values()))

    def last_day(file: SourceFile) -> dt.date:
        return max(read_dates(Tables({str(dated): [file]}).sheet(str(dated)), "date").drop_nulls(), default=dt.date.min)

    anchor = max(candidates, key=last_day) if dated and len(candidates) > 1 else candidates[0]
    chosen = {table: [anchor if anchor in files else nearest(files, anchor)] for table, files in delivery.items()}
    others = (file for table, files in delivery.items() for file in files if file not in chosen[table])
    return chosen, [f"{file}: is left out for the edition at {anchor.location.parent}" for file in others]
