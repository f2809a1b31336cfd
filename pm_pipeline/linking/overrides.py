"""`links.csv`, in which the user settles what the evidence cannot."""

from pathlib import Path

import polars as pl

from pm_pipeline.feeds import cells
from pm_pipeline.feeds.sheet_files import read_sheets
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.table import TEXT

COLUMNS = ("kind", "id", "same_as")
KINDS = cells.choice({"player": "", "club": "team", "league": "", "fifa": ""})
NO_OVERRIDES = pl.DataFrame(schema=dict.fromkeys(COLUMNS, TEXT))


def read_overrides(path: Path) -> pl.DataFrame:
    """An empty `same_as` means that `id` is linked to nothing."""
    if not path.exists():
        return NO_OVERRIDES
    sheet = read_sheets(SourceFile(str(path)), COLUMNS)[""]
    sheet.require(*COLUMNS)
    kinds = sheet.parse("kind", KINDS, TEXT, required=True)
    ids, others = sheet.parse("id", cells.name, TEXT, True), sheet.parse("same_as", cells.identifier, TEXT)
    example = "must carry its feed, as in wyscout:3359"
    sheet.refuse((kinds != "league") & ~ids.str.contains(":"), "id", example)
    sheet.refuse(kinds.is_in(["player", "club"]) & ~others.str.contains(":"), "same_as", example)
    return pl.DataFrame([kinds, ids, others]).unique().sort(COLUMNS)


def overrides_of(overrides: pl.DataFrame, kind: str) -> list[tuple[str, str | None]]:
    return overrides.filter(pl.col("kind") == kind).select("id", "same_as").rows()
