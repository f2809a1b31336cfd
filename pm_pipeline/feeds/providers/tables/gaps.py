"""Matches whose rows have gone missing from a plain table, which only the order of its rows can show."""

from collections.abc import Iterator

import polars as pl

from pm_pipeline.feeds.providers.tables.rows import EVENT_TYPES
from pm_pipeline.feeds.schema import IS_PLAYED, NO_XG, REJECTED

FEWEST_MISSING = 3
FEWEST_TO_JUDGE_BY, USUAL_SHARE = 20, 0.95
CLOSING_MINUTE = 80

Finding = dict[str, str]


def cut_off_matches(
    matches: pl.DataFrame, lineups: pl.DataFrame, events: pl.DataFrame, shots: pl.DataFrame
) -> Iterator[Finding]:
    """Past a cut, a goalless match would look sound with no substitutions, and the match at the cut with too few."""
    played = matches.filter(IS_PLAYED).join(lineups, on="match_id", how="semi", maintain_order="left")
    ids = played["match_id"].to_list()
    orders = [
        ids,
        sorted(ids),
        lineups.join(played, on="match_id", how="semi", maintain_order="left")["match_id"]
        .unique(maintain_order=True)
        .to_list(),
    ]

    def missing_from(rows: pl.DataFrame) -> tuple[set[str], bool]:
        """And whether they are the last matches, in any order that the table may follow."""
        missing = set(ids).difference(rows["match_id"].unique())
        return missing, any(set(order[-len(missing) :]) == missing for order in orders if missing)

    if events.height:
        missing, is_tail = missing_from(events)
        listed = events["match_id"].n_unique()
        with_changes = events.filter(pl.col("type").is_in(["substitution", "off"]))["match_id"].n_unique()
        goals = played.filter(pl.col("match_id").is_in(missing)).select(pl.sum_horizontal("^.*_goals$").sum()).item()
        is_unusual = listed >= FEWEST_TO_JUDGE_BY and with_changes >= USUAL_SHARE * listed
        if (is_tail and is_unusual) or (len(missing) >= FEWEST_MISSING and goals and with_changes):
            last = events.row(-1, named=True)
            about = {"outcome": REJECTED, "source_file": last["file"]}
            reason = f"the table has no events for {len(missing):,} played matches, and seems to be cut short"
            yield from (
                about | {"match_id": each, "reason": reason}
                for each in missing | {last["match_id"]}
                if is_tail or each in missing
            )
    if shots.height and missing_from(shots)[1]:
        last = shots.row(-1, named=True)
        if shots.filter(pl.col("minute") >= CLOSING_MINUTE, match_id=last["match_id"]).is_empty():
            reason = "the table ends in the middle of this match, and seems to be cut short"
            yield {"match_id": last["match_id"], "outcome": NO_XG, "source_file": last["file"], "reason": reason}


def matches_with_stray_rows(matches: pl.DataFrame, lineups: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """`FINDINGS`, where an event's own match id is blank or unknown, and its neighbours and player show its match."""
    known = pl.concat([matches["match_id"], lineups["match_id"]]).drop_nulls().unique().implode()
    placed = pl.when(pl.col("match_id").is_in(known)).then("match_id")
    strays = events.with_columns(above=placed.shift(1), below=placed.shift(-1)).filter(
        placed.is_null(), pl.col("type").is_in(EVENT_TYPES)
    )
    candidates = (
        pl.concat(strays.with_columns(match_id=neighbour) for neighbour in ("above", "below"))
        .join(lineups, on=["match_id", "side", "player_id"], how="semi")
        .unique(["file", "row", "match_id"])
    )
    return candidates.filter(pl.len().over("file", "row") == 1).select(
        "match_id",
        outcome=pl.lit(REJECTED),
        source_file="file",
        reason=pl.format("row {}: lies among this match's events, but does not have its match_id", "row"),
    )
