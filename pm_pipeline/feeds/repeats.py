"""The same match, written more than once."""

from collections.abc import Mapping, Sequence

import polars as pl

from pm_pipeline.feeds.schema import (
    EVENTS,
    FILE_COLUMNS,
    FINDINGS,
    IS_PLAYED,
    LINEUPS,
    PEOPLE,
    PERIODS,
    REJECTED,
    SHOTS,
    TOUCHES,
    Feed,
)
from pm_pipeline.table import Frames


def merge_deliveries(feeds: list[Feed]) -> Feed:
    """One league-season from all that deliver it. A match stops waiting once any of them has its score."""
    feeds = feeds or [Feed()]
    played = [pl.col("match_id").is_in(feed.listed_matches.filter(IS_PLAYED)["match_id"].implode()) for feed in feeds]

    def of_played(name: str) -> list[pl.DataFrame]:
        tables = (getattr(feed, name) for feed in feeds)
        return [rows.filter(is_played) if rows.height else rows for rows, is_played in zip(tables, played, strict=True)]

    copies = {table.name: of_played(table.name) for table in (PERIODS, LINEUPS, EVENTS, TOUCHES, SHOTS)}
    merged = merge_repeats(copies | {"listed_matches": [feed.listed_matches for feed in feeds]})
    findings = FINDINGS.concat([*(feed.findings for feed in feeds), merged["findings"]]).unique().sort(pl.all())
    return Feed.of(
        merged | {"findings": findings, "people": one_row_each(PEOPLE.concat(feed.people for feed in feeds))}
    )


def one_row_each(people: pl.DataFrame) -> pl.DataFrame:
    """The commonest known value of each column for each player, whatever the order of the rows."""
    if people["player_id"].n_unique() == people.height:
        return people.sort("player_id")
    return people.group_by("player_id").agg(pl.all().drop_nulls().mode().min()).sort("player_id")


def merge_repeats(copies: Mapping[str, Sequence[pl.DataFrame]]) -> Frames:
    """Join each table's copies so that a match counts once. `findings` rejects those whose copies differ."""
    tables, conflicts = {}, [pl.Series(dtype=pl.String)]
    for name in copies.keys() - {"listed_matches"}:
        tables[name], differing = _first_copies(copies[name])
        conflicts.append(differing)
    listed = pl.concat(copies["listed_matches"])
    listed = listed.filter(IS_PLAYED | ~IS_PLAYED.any().over("match_id"))  # a fixture list is no other version
    content = pl.exclude("match_id", FILE_COLUMNS)
    versions = (
        listed.filter(IS_PLAYED)
        .group_by("match_id")
        .agg(
            pl.col("source_file").min(),
            is_reused=pl.struct("season", "home_team", "away_team").n_unique() > 1,
            files=pl.col("source_file").unique().sort().str.join(" and "),
            is_differing=pl.struct(content).n_unique() > 1,
        )
    )
    is_differing = pl.col("is_differing") | pl.col("match_id").is_in(pl.concat(conflicts).implode())
    conflict = (
        pl.when("is_reused")
        .then("its id is used for different matches in " + pl.col("files"))
        .when(is_differing)
        .then("conflicting versions of the match come with " + pl.col("files"))
    )
    return tables | {
        "listed_matches": listed.sort("match_id", content, "source_file").unique(
            "match_id", keep="first", maintain_order=True
        ),
        "findings": FINDINGS.conform(
            versions.with_columns(outcome=pl.lit(REJECTED), reason=conflict).drop_nulls("reason")
        ),
    }


def _first_copies(frames: Sequence[pl.DataFrame]) -> tuple[pl.DataFrame, pl.Series]:
    """Each match's rows from the first frame that has it, and the matches on which frames disagree."""
    if len(frames) == 1:
        return frames[0], pl.Series(dtype=pl.String)
    rows = pl.concat(frame.with_columns(copy=pl.lit(index)) for index, frame in enumerate(frames))
    content = pl.struct(pl.exclude("match_id", "copy", "name")).hash().sort()
    contents = rows.group_by("match_id", "copy").agg(content=content)
    differing = contents.group_by("match_id").agg(pl.col("content").n_unique()).filter(pl.col("content") > 1)
    return rows.filter(pl.col("copy") == pl.col("copy").min().over("match_id")).drop("copy"), differing["match_id"]


def without_pasted_copies(tables: Frames) -> Frames:
    """Where a match's whole line-up stands k times in one table, so does each of its events and shots."""
    lineups = tables["lineups"].group_by("match_id", "player_id").len()
    pasted = lineups.group_by("match_id").agg(copies=pl.col("len").min()).filter(pl.col("copies") > 1)
    if pasted.is_empty():
        return tables
    return tables | {
        name: tables[name]
        .join(pasted, on="match_id", how="left", maintain_order="left")
        .filter(pl.int_range(pl.len()).over(tables[name].columns) % pl.col("copies").fill_null(1) == 0)
        .drop("copies")
        for name in ("lineups", "events", "shots")
    }
