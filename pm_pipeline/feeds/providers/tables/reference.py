"""The plain tables that belong to no match, and so apply to the whole home: market values and leagues' tiers."""

from collections.abc import Mapping, Sequence

import polars as pl

from pm_pipeline.feeds.schema import LEAGUES, VALUATIONS
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.feeds.tabular.sheet import Sheet
from pm_pipeline.table import FLOAT, INT, TEXT, Frames

REFERENCE_COLUMNS = {table.name: tuple(table.columns) for table in (VALUATIONS, LEAGUES)}


def reference_tables(sheets: Mapping[str, Sequence[Sheet]]) -> Frames:
    """A row with a cell that cannot be read is left out, and the sheet keeps a note of it."""
    return {
        "valuations": VALUATIONS.concat(map(_valuations, sheets.get("valuations", ()))),
        "leagues": LEAGUES.concat(map(_leagues, sheets.get("leagues", ()))),
    }


def _valuations(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*VALUATIONS.columns)
    columns = [
        sheet.parse("player_id", cells.identifier, TEXT, required=True),
        read_dates(sheet, "date", required=True),
        sheet.parse("value_eur", cells.euros, FLOAT),
    ]
    return pl.DataFrame(columns).drop_nulls().filter(pl.col("value_eur") > 0)  # 0 is written for no value


def _leagues(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*LEAGUES.columns)
    columns = [
        sheet.parse("league", cells.name, TEXT, required=True),
        sheet.parse("country", cells.name, TEXT),
        sheet.parse("tier", cells.tier, INT),
    ]
    return pl.DataFrame(columns).drop_nulls()  # a cup has no tier
