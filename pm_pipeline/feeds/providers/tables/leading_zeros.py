"""Ids whose leading zeros a spreadsheet dropped."""

import polars as pl

from pm_pipeline.feeds.providers.tables.rows import PLAYER_COLUMNS

ID_FAMILIES = (("match_id",), PLAYER_COLUMNS, ("home_team_id", "away_team_id"))


def restore_leading_zeros(tables: dict[str, list[pl.DataFrame]]) -> dict[str, list[pl.DataFrame]]:
    """Where one table has `007` and a spreadsheet left `7` in another, write `007` in both."""
    for family in ID_FAMILIES:
        per_table = [
            {cell for column in family if column in frame for cell in frame[column].drop_nulls().unique()}
            for frames in tables.values()
            for frame in frames
        ]
        padded: dict[str, set[str]] = {}
        for cell in set().union(*per_table):
            if cell.isdecimal() and cell.startswith("0") and cell != "0":
                padded.setdefault(cell.lstrip("0") or "0", set()).add(cell)
        mapping = {
            bare: min(spellings)
            for bare, spellings in padded.items()
            if len(spellings) == 1 and not any({bare, *spellings} <= ids for ids in per_table)
        }
        if mapping:
            restored = pl.selectors.by_name(family, require_all=False).as_expr().replace(mapping)
            tables = {name: [frame.with_columns(restored) for frame in frames] for name, frames in tables.items()}
    return tables
