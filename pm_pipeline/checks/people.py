"""One id that stands for several people: ids that start again in each export, or namesakes whom a feed confuses."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import polars as pl

from pm_pipeline.checks.findings import findings
from pm_pipeline.feeds.schema import REPAIRED, sides_of
from pm_pipeline.similarity import person_likeness
from pm_pipeline.table import TEXT, Table

SQUAD = ["league", "season", "team_id"]
FEWEST_STRANGERS, SHARE_OF_STRANGERS = 3, 0.6  # among a squad's known ids, before another name is another player
MOST_COMPARED = 8  # of an id's earlier holders, beyond those with the very same name

NAMESAKES = Table(
    "namesakes",
    "One row per match in which an id stands for another player than its first holder",
    {
        "match_id": (TEXT, "The match"),
        "player_id": (TEXT, "The feed's id"),
        "own_id": (TEXT, "The id given in its place"),
    },
)


def part_by_name(squads: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """`squads` with `own_id`. One changed name is a spelling or a nickname; a squad full of them is other people."""
    squads = squads.with_columns(own_id="player_id")
    is_respelled = pl.col("name").drop_nulls().n_unique().over("player_id") > 1
    if not squads.select(is_respelled.any()).item():
        return squads
    starts = sides_of(matches).group_by(SQUAD).agg(pl.col("date").min())
    ordered = squads.join(starts, on=SQUAD, how="left").sort("date", *SQUAD, "player_id").drop("date")
    holders: dict[str, dict[str, str]] = defaultdict(dict)  # by id and name
    own_ids: list[str] = []
    for _, season, team_id, ids, names in ordered.group_by(SQUAD, maintain_order=True).agg("player_id", "name").rows():
        found = [_holder(holders[an_id], name) for an_id, name in zip(ids, names, strict=True)]
        known = [holder for an_id, holder in zip(ids, found, strict=True) if holders[an_id]]
        are_strangers = known.count(None) >= max(FEWEST_STRANGERS, SHARE_OF_STRANGERS * len(known))
        for an_id, name, holder in zip(ids, names, found, strict=True):
            if holder is None and are_strangers and holders[an_id]:
                holder = _at_club(an_id, team_id)
                holder += f"/{season}" * (holder in holders[an_id].values())
            own_ids.append(holder or an_id)
            if name:
                holders[an_id][name] = own_ids[-1]
    return ordered.with_columns(own_id=pl.Series(own_ids))


def _holder(holders: dict[str, str], name: str | None) -> str | None:
    if name is None or name in holders:
        return holders.get(name or "") or next(iter(holders.values()), None)
    latest = list(holders)[-MOST_COMPARED:]
    return next((holders[other] for other in latest if person_likeness([name], [other]) > 0.5), None)


def _at_club(player_id: str, team_id: str) -> str:
    return f"{player_id}@{team_id.partition(':')[2]}"


def namesakes_in(squads: pl.DataFrame, matches: pl.DataFrame, appearances: pl.DataFrame) -> pl.DataFrame:
    others = squads.filter(pl.col("own_id") != pl.col("player_id")).join(sides_of(matches), on=SQUAD)
    if others.is_empty():
        return NAMESAKES.from_rows()
    return NAMESAKES.conform(others.join(appearances, on=["match_id", "side", "player_id"], how="semi"))


def part_by_day(appearances: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """`NAMESAKES`, where an id plays for two clubs on one day. Its commonest club keeps it."""
    sides = sides_of(matches).select("match_id", "side", "date", "team_id")
    played = appearances.select("match_id", "side", "player_id").join(sides, on=["match_id", "side"])
    # Numbers are quicker to compare, and any two that agree by chance drop out at the next line.
    busy = played.filter((pl.col("player_id").hash() + pl.col("date").hash(seed=1)).is_duplicated())
    clashing = busy.filter(pl.col("team_id").n_unique().over("player_id", "date") > 1)
    rows = []
    for (player_id,), theirs in played.join(clashing, on="player_id", how="semi").group_by("player_id"):
        days = {team_id: set(dates) for team_id, dates in theirs.group_by("team_id").agg("date").rows()}
        parted = set(_days_of_other_men(days))
        rows += [
            {"match_id": match_id, "player_id": player_id, "own_id": _at_club(player_id, team_id)}
            for match_id, team_id, date in theirs.select("match_id", "team_id", "date").unique().rows()
            if (team_id, date) in parted
        ]
    return NAMESAKES.from_rows(rows)


def _days_of_other_men(days: dict[str, set[dt.date]]) -> Iterator[tuple[str, dt.date]]:
    """If two spells run side by side, the shorter is another player's. If they touch on one day, only that match is."""
    parted: set[str] = set()
    for longer, shorter in combinations(sorted(days, key=lambda team_id: (-len(days[team_id]), team_id)), 2):
        shared = days[longer] & days[shorter]
        if not shared or parted & {longer, shorter}:
            continue
        ours, theirs = days[longer] - shared, days[shorter] - shared
        if len(shared) > 1 or not theirs or (min(ours) < max(theirs) and min(theirs) < max(ours)):
            parted.add(shorter)
            yield from ((shorter, day) for day in days[shorter])
        else:
            (day,) = shared
            yield max((shorter, longer), key=lambda club: min(abs(day - other) for other in days[club] - shared)), day


def under_own_ids(rows: pl.DataFrame, namesakes: pl.DataFrame) -> pl.DataFrame:
    if namesakes.is_empty() or "match_id" not in rows.columns:
        return rows
    for column in {"player_id", "assist_player_id"}.intersection(rows.columns):
        rows = rows.join(
            namesakes.rename({"player_id": column}), on=["match_id", column], how="left", maintain_order="left"
        )
        rows = rows.with_columns(pl.coalesce("own_id", column).alias(column)).drop("own_id")
    return rows


def one_after_another(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """`NAMESAKES` that do at once what those two do in turn."""
    again = under_own_ids(first.select("match_id", original="player_id", player_id="own_id"), second)
    fresh = second.join(first, left_on=["match_id", "player_id"], right_on=["match_id", "own_id"], how="anti")
    return NAMESAKES.concat([again.select("match_id", player_id="original", own_id="player_id"), fresh]).sort(pl.all())


def describe(by_name: pl.DataFrame, by_day: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """A finding for each new player, at their first match."""
    causes = (
        (by_name, "has another name elsewhere, as do most of this squad"),
        (by_day, "plays for two clubs on one day"),
    )
    return pl.concat(
        findings(
            rows.join(matches, on="match_id").sort("date", "match_id").unique("own_id", keep="first"),
            matches,
            REPAIRED,
            pl.format(f"{{}} {cause}, so here it is another player, {{}}", "player_id", "own_id"),
            "lineups",
        )
        for rows, cause in causes
    )
