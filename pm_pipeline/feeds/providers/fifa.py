"""EA FIFA player tables: one file for each edition, or one for all with a `fifa_version` column."""

import re

import polars as pl

from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.schema import FIFA_ROWS, KEEPER_SKILLS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.feeds.tabular.sheet import Sheet
from pm_pipeline.feeds.tabular.sheet_files import header_candidates, read_sheets
from pm_pipeline.table import TEXT

MARKS = {"shortname", "longname", "dob"}


def recognise(file: SourceFile, head: str) -> Label | None:
    """The tables of coaches have the same names and dates, and no skills."""
    headers = header_candidates(file, head, MARKS)
    is_fifa = any(header >= MARKS and header & {"goalkeepingdiving", "gkdiving"} for header in headers)
    return Label("players", str(file)) if is_fifa else None


def read(delivery: Delivery) -> Feed:
    file = delivery["players"][0]
    sheets = read_sheets(file, MARKS).values()
    rows = FIFA_ROWS.concat(_players(sheet, file) for sheet in sheets)
    return Feed(fifa_rows=rows, notes=tuple(note for sheet in sheets for note in sheet.notes("it is left out")))


def _players(sheet: Sheet, file: SourceFile) -> pl.DataFrame:
    skills = {skill: sheet.first_of(f"goalkeeping_{skill}", f"gk_{skill}") for skill in KEEPER_SKILLS}
    sheet.require(*skills.values())
    players = pl.DataFrame(
        {
            "fifa_id": sheet.parse(sheet.first_of("sofifa_id", "player_id"), cells.identifier, TEXT, required=True),
            "edition": _editions(sheet, file),
            "update": sheet.numbers("fifa_update"),
            "name": sheet.parse("short_name", cells.name, TEXT),
            "full_name": sheet.parse("long_name", cells.name, TEXT),
            "birth_date": read_dates(sheet, "dob"),
            "nationality": sheet.text(sheet.first_of("nationality_name", "nationality")),
            "club": sheet.text(sheet.first_of("club_name", "club")),
            "overall": _skill(sheet, "overall"),
            **{skill: _skill(sheet, column) for skill, column in skills.items()},
        }
    )
    players = players.filter(sheet.first_flaws(apart_from=("short_name", "long_name", "dob")).is_null())
    # An edition's later updates know how its season went.
    return players.sort("update", maintain_order=True).unique(["fifa_id", "edition"], keep="first")


def _skill(sheet: Sheet, column: str) -> pl.Series:
    skill = sheet.numbers(column)
    sheet.doubt(~skill.is_between(0, 100), column, "is not between 0 and 100")
    return skill


def _editions(sheet: Sheet, file: SourceFile) -> pl.Series:
    if sheet.has("fifa_version"):
        return sheet.numbers("fifa_version", required=True).cast(pl.Int32, strict=False) % 100
    in_urls = sheet.text("player_url").str.extract(r"/(\d\d)\d{4}/?$").cast(pl.Int32)
    in_name = re.search(r"(?<!\d)(?:20)?([0-3]\d)(?!\d)", file.location.stem)
    if in_urls.has_nulls() and not in_name:
        raise file.error("its edition is unknown: name it like players_18.csv, or add a fifa_version column")
    return in_urls.fill_null(int(in_name[1])) if in_name else in_urls


PROVIDER = Provider("fifa", recognise, group_by_key, read)
