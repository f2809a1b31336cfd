"""`links.csv`, in which the user settles what the evidence cannot."""

from pathlib import Path

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.sheet_files import read_sheets
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import TEXT, Table

OVERRIDES = Table(
    "overrides",
    "One row per line of links.csv",
    {
        "kind": (TEXT, "player, club, league or fifa"),
        "id": (TEXT, "An id with its feed, or a league's name"),
        "same_as": (TEXT, "What it is the same as; NULL for nothing"),
    },
)
COLUMNS = tuple(OVERRIDES.columns)
KINDS = cells.choice({"player": "", "club": "team", "league": "", "fifa": ""})
NO_OVERRIDES = OVERRIDES.from_rows()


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
    if flaw := sheet.first_flaws().drop_nulls().first():
        raise FeedError(f"{sheet.origin}, {flaw!s}")
    return pl.DataFrame([kinds, ids, others]).unique().sort(COLUMNS)


def overrides_of(overrides: pl.DataFrame, kind: str) -> list[tuple[str, str | None]]:
    return overrides.filter(pl.col("kind") == kind).select("id", "same_as").rows()


def applicable(overrides: pl.DataFrame, corpus: Corpus, described: set[str]) -> tuple[pl.DataFrame, list[str]]:
    """The rows that can be true of these matches, and a note on each of the others.

    The players who are `described` by a profile need have no match.
    """
    if overrides.is_empty():
        return overrides, []
    sides, players = corpus.sides(), corpus.appearances.select("match_id", id="player_id")
    matches_of = {
        "player": players,
        "fifa": players,
        "club": sides.select("match_id", id="team_id"),
        "league": sides.select("match_id", id="league"),
    }

    def fault(kind: str, an_id: str, other: str | None) -> str | None:
        ids = [an_id] if kind == "fifa" or other in (None, an_id) else [an_id, other]
        found = [set(matches_of[kind].filter(id=each)["match_id"]) for each in ids]
        if unknown := [each for each, matches in zip(ids, found, strict=True) if not matches and each not in described]:
            return f"no accepted match has {unknown[0]}"
        return f"both play in {min(shared)}" if len(found) == 2 and (shared := found[0] & found[1]) else None

    faults = {row: fault(*row) for row in overrides.rows()}
    notes = [
        f"links.csv: the row {kind},{an_id},{other or ''} is not applied: {why}."
        for (kind, an_id, other), why in faults.items()
        if why
    ]
    return overrides.filter(pl.Series([why is None for why in faults.values()])), notes
