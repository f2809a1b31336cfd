"""Bookmakers' odds in football-data.co.uk's layout."""

import polars as pl

from pm_pipeline.feeds import cells
from pm_pipeline.feeds.dates import read_dates
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.schema import ODDS_ROWS, Feed
from pm_pipeline.feeds.sheet import Sheet
from pm_pipeline.feeds.sheet_files import header_candidates, read_sheets
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.table import INT, TEXT

# Each bookmaker's column prefixes, the newest first. H, D or A follows.
BOOKMAKERS = {
    "bet365": ("B365",),
    "bet365_closing": ("B365C",),
    "pinnacle": ("PS",),
    "pinnacle_closing": ("PSC",),
    "average": ("Avg", "BbAv"),
    "average_closing": ("AvgC",),
}
LAYOUTS = ({"hometeam", "awayteam", "fthg", "ftag"}, {"home", "away", "hg", "ag"})
KNOWN_COLUMNS = {"date"}.union(*LAYOUTS)


def recognise(file: SourceFile, head: str) -> Label | None:
    headers = header_candidates(file, head, KNOWN_COLUMNS)
    return Label("odds", str(file)) if any(header >= layout for header in headers for layout in LAYOUTS) else None


def read(delivery: Delivery) -> Feed:
    sheets = read_sheets(delivery["odds"][0], KNOWN_COLUMNS, is_ragged=True).values()
    return Feed(odds_rows=ODDS_ROWS.concat(frame for sheet in sheets for frame in _by_bookmaker(sheet)))


def _by_bookmaker(sheet: Sheet) -> list[pl.DataFrame]:
    sheet = sheet.keep(sheet.text(sheet.first_of("HomeTeam", "Home")).is_not_null())
    matches = pl.DataFrame(
        {
            "division": sheet.text(sheet.first_of("Div", "Country")).fill_null(""),
            "date": read_dates(sheet, "Date", required=True, assume="day"),
            "home_team": sheet.parse(sheet.first_of("HomeTeam", "Home"), cells.name, TEXT, required=True),
            "away_team": sheet.parse(sheet.first_of("AwayTeam", "Away"), cells.name, TEXT, required=True),
            "home_goals": sheet.parse(sheet.first_of("FTHG", "HG"), cells.goals, INT),
            "away_goals": sheet.parse(sheet.first_of("FTAG", "AG"), cells.goals, INT),
        }
    )
    frames = []
    for bookmaker, prefixes in BOOKMAKERS.items():
        prices = {
            f"{outcome}_odds": sheet.numbers(sheet.first_of(*(prefix + letter for prefix in prefixes)))
            for outcome, letter in (("home", "H"), ("draw", "D"), ("away", "A"))
        }
        priced = matches.with_columns(bookmaker=pl.lit(bookmaker), **prices)
        frames.append(priced.filter(pl.all_horizontal(pl.col(*prices) > 1)))
    return frames


PROVIDER = Provider("odds", recognise, group_by_key, read)
