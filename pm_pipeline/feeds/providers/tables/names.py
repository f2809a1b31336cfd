"""Players whom a row gives by name, where their id belongs."""

import polars as pl

from pm_pipeline.feeds.providers.tables.rows import PLAYER_COLUMNS


def with_ids_for_names(rows: pl.DataFrame, lineups: pl.DataFrame) -> pl.DataFrame:
    """Only a name that is nobody's id, and that one player alone has in that match."""
    columns, known = [column for column in PLAYER_COLUMNS if column in rows], lineups["name"].unique().implode()
    if not any(rows[column].is_in(known).any() for column in columns):
        return rows
    names = lineups.select("match_id", "name", meant="player_id").unique().unique(["match_id", "name"], keep="none")
    names = names.filter(~pl.col("name").is_in(lineups["player_id"].unique().implode()))
    for column in columns:
        rows = rows.join(names.rename({"name": column}), on=["match_id", column], how="left", maintain_order="left")
        rows = rows.with_columns(pl.coalesce("meant", column).alias(column)).drop("meant")
    return rows
