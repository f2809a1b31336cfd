"""Bookmakers' odds in football-data.co.uk's layout."""

import polars as pl

from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.schema import ODDS_ROWS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.feeds.tabular.sheet import Sheet
from pm_pipeline.feeds.tabular.sheet_files import header_candidates, read_sheets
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
LAYOUTS = ({"hometeam", "awayteam", "fthg", "ftag"}, {"ht", "at", "fthg", "ftag"}, {"home", "away", "hg", "ag"})
FAIR_BOOK = (0.95, 1.35)  # what a match's three chances can add up to, with the margin
KNOWN_COLUMNS = {"date"}.union(*LAYOUTS)
PRICE_COLUMNS = {prefix + letter for prefixes in BOOKMAKERS.values() for prefix in prefixes for letter in "HDA"}
READ_COLUMNS = {"Div", "Country", *KNOWN_COLUMNS, *PRICE_COLUMNS}


def recognise(file: SourceFile, head: str) -> Label | None:
    headers = header_candidates(file, head, KNOWN_COLUMNS)
    return Label("odds", str(file)) if any(header >= layout for header in headers for layout in LAYOUTS) else None


def read(delivery: Delivery) -> Feed:
    sheets = read_sheets(delivery["odds"][0], READ_COLUMNS, is_ragged=True, only_known=True).values()
    rows = ODDS_ROWS.concat(frame for sheet in sheets for frame in _by_bookmaker(sheet))
    return Feed(odds_rows=rows, notes=tuple(note for sheet in sheets for note in sheet.notes("its odds are left out")))


def _by_bookmaker(sheet: Sheet) -> list[pl.DataFrame]:
    sheet = sheet.keep(sheet.text(sheet.first_of("HomeTeam", "HT", "Home")).is_not_null())
    matches = pl.DataFrame(
        {
            "division": sheet.text(sheet.first_of("Div", "Country")).fill_null(""),
            "date": read_dates(sheet, "Date", required=True, assume="day"),
            "home_team": sheet.parse(sheet.first_of("HomeTeam", "HT", "Home"), cells.name, TEXT, required=True),
            "away_team": sheet.parse(sheet.first_of("AwayTeam", "AT", "Away"), cells.name, TEXT, required=True),
            "home_goals": sheet.parse(sheet.first_of("FTHG", "HG"), cells.goals, INT),
            "away_goals": sheet.parse(sheet.first_of("FTAG", "AG"), cells.goals, INT),
        }
    )
    frames, is_whole = [], sheet.first_flaws().is_null()
    for bookmaker, prefixes in BOOKMAKERS.items():
        columns = [sheet.first_of(*(prefix + letter for prefix in prefixes)) for letter in "HDA"]
        home, draw, away = map(sheet.numbers, columns)
        is_priced = ((home > 1) & (draw > 1) & (away > 1)).fill_null(False)
        is_odd = is_priced & ~(1 / home + 1 / draw + 1 / away).is_between(*FAIR_BOOK)
        sheet.note(is_odd, columns[0], f"does not go with {columns[1]} and {columns[2]}: one of the three is mistyped")
        priced = matches.with_columns(bookmaker=pl.lit(bookmaker), home_odds=home, draw_odds=draw, away_odds=away)
        frames.append(priced.filter(is_whole & is_priced & ~is_odd))
    return frames


PROVIDER = Provider("odds", recognise, group_by_key, read)
