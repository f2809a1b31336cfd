"""The same match, or the same id, written more than once."""

from collections.abc import Mapping, Sequence

import polars as pl

from pm_pipeline.table import Frames

ID_FAMILIES = (
    ("match_id",),
    ("player_id", "player_in_id", "assist_player_id"),
    ("home_team_id", "away_team_id"),
)


def merge_repeats(copies: Mapping[str, Sequence[pl.DataFrame]], listing: str = "matches") -> Frames:
    """Join each table's copies so that a match counts once. One whose copies differ gets a `fault`."""
    tables, conflicts = {}, []
    for name, frames in copies.items():
        tables[name], differing = _first_copies(frames)
        conflicts.append(differing)
    listed = pl.concat(copies[listing])
    if "fault" not in listed.columns:
        listed = listed.with_columns(fault=pl.lit(None, pl.String))
    versions = listed.group_by("match_id").agg(
        files=pl.col("source_file").unique().sort().str.join(" and "),
        is_differing=pl.struct(pl.exclude("match_id", "source_file")).n_unique() > 1,
    )
    is_differing = pl.col("is_differing") | pl.col("match_id").is_in(pl.concat(conflicts).implode())
    conflict = pl.when(is_differing).then("conflicting versions of the match come with " + pl.col("files"))
    tables[listing] = (
        listed.sort("match_id", "source_file")
        .unique("match_id", keep="first", maintain_order=True)
        .join(versions, on="match_id", maintain_order="left")
        .with_columns(fault=pl.coalesce(conflict, "fault"))
        .drop("files", "is_differing")
    )
    return tables


def _first_copies(frames: Sequence[pl.DataFrame]) -> tuple[pl.DataFrame, pl.Series]:
    """Each match's rows from the first frame that has it, and the matches on which frames disagree."""
    if len(frames) == 1:
        return frames[0], pl.Series(dtype=pl.String)
    rows = pl.concat(frame.with_columns(copy=pl.lit(index)) for index, frame in enumerate(frames))
    content = pl.struct(pl.exclude("match_id", "copy", "source_file")).hash().sort()
    contents = rows.group_by("match_id", "copy").agg(content=content)
    differing = contents.group_by("match_id").agg(pl.col("content").n_unique()).filter(pl.col("content") > 1)
    return rows.filter(pl.col("copy") == pl.col("copy").min().over("match_id")).drop("copy"), differing[
        "match_id"
    ]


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
            tables = {
                name: [frame.with_columns(restored) for frame in frames] for name, frames in tables.items()
            }
    return tables
