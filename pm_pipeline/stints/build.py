"""Checking a feed's matches and cutting them into stints."""

from collections import defaultdict

import polars as pl

from pm_pipeline.feeds.schema import IS_PLAYED, SIDES, Feed
from pm_pipeline.stints.checks import first_faults
from pm_pipeline.stints.clock import JUST_AFTER_KICK_OFF, period_spans, with_times
from pm_pipeline.stints.schema import DISMISSALS, STINT_TABLES
from pm_pipeline.stints.shots import describe_shots
from pm_pipeline.stints.sweep import KINDS_OF_CHANGE, Change, UnsoundMatchError, sweep_match
from pm_pipeline.table import FLOAT, INT, TEXT, Frames


def build_stints(feed: Feed) -> Frames:
    """The tables of `STINT_TABLES`. An unsound match goes to `rejected_matches`, and the rest go on."""
    played = feed.listed_matches.filter(IS_PLAYED).sort("match_id")
    spans = period_spans(feed.periods)
    starters = feed.lineups.filter("is_starter").unique(["match_id", "side", "player_id"])
    goals = _goals(feed.events, spans)
    faults = first_faults(played, spans, starters, goals)
    changes = with_times(feed.events.filter(pl.col("type").is_in(KINDS_OF_CHANGE)), spans)
    ends = (
        with_times(spans.select("match_id", "period", second="seconds"), spans)
        .group_by("match_id")
        .agg(end=pl.col("elapsed").max(), final_clock=pl.col("clock").max())
    )
    sound = faults.filter(pl.col("reason").is_null()).join(ends, on="match_id", maintain_order="left")
    swept = _sweep_all(sound, starters, changes)
    rejected = pl.concat([faults.drop_nulls("reason"), swept["faults"]])
    stints = (
        swept["stints"]
        .join(ends, on="match_id", maintain_order="left")
        .with_columns(
            minutes=pl.col("start").shift(-1).over("match_id").fill_null(pl.col("end")) - pl.col("start"),
            end_clock=pl.col("start_clock").shift(-1).over("match_id").fill_null(pl.col("final_clock")),
        )
    )
    goals = _in_stints(goals, stints)
    appearances = _appearances(swept["spells"], stints, feed)
    shots = _in_stints(with_times(feed.shots, spans, JUST_AFTER_KICK_OFF), stints)
    frames = {
        "matches": played.join(rejected, on="match_id", how="anti", maintain_order="left"),
        "rejected_matches": played.join(rejected, on="match_id", maintain_order="left"),
        "waiting_matches": feed.listed_matches.filter(~IS_PLAYED),
        "stints": _with_goals(stints, goals),
        "appearances": appearances,
        "goals": goals,
        "dismissals": swept["dismissals"],
        "placed_shots": describe_shots(shots, goals, appearances),
        "people": feed.people.join(appearances, on="player_id", how="semi"),
    }
    return {table.name: table.conform(frames[table.name]) for table in STINT_TABLES}


def _goals(events: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    goals = events.filter(pl.col("type").is_in(["goal", "own_goal"])).with_columns(
        is_own_goal=pl.col("type") == "own_goal"
    )
    is_for_home = (pl.col("side") == "home") != pl.col("is_own_goal")
    credited = goals.with_columns(side=pl.when(is_for_home).then(pl.lit("home")).otherwise(pl.lit("away")))
    return with_times(credited, spans, JUST_AFTER_KICK_OFF)


def _sweep_all(matches: pl.DataFrame, starters: pl.DataFrame, changes: pl.DataFrame) -> Frames:
    elevens: dict[str, dict[str, str]] = defaultdict(dict)
    for match_id, player_id, side in starters.select("match_id", "player_id", "side").iter_rows():
        elevens[match_id][player_id] = side
    changes_of = defaultdict(list)
    for match_id, *change in changes.sort("elapsed", "clock").select("match_id", *Change._fields).iter_rows():
        changes_of[match_id].append(Change(*change))
    rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    for match_id, end in matches.select("match_id", "end").iter_rows():
        try:
            sweep = sweep_match(match_id, elevens[match_id], changes_of[match_id], end)
        except UnsoundMatchError as fault:
            rows["faults"].append((match_id, str(fault)))
            continue
        rows["stints"] += [(match_id, number, *stint) for number, stint in enumerate(sweep.stints, 1)]
        rows["spells"] += [(match_id, *spell) for spell in sweep.spells]
        rows["dismissals"] += [(match_id, *dismissal) for dismissal in sweep.dismissals]
    schemas: dict[str, dict[str, pl.DataType]] = {
        "faults": {"match_id": TEXT, "reason": TEXT},
        "stints": {"match_id": TEXT, "stint": INT, "start": FLOAT, "start_clock": FLOAT, "manpower": INT},
        "spells": {"match_id": TEXT, "side": TEXT, "player_id": TEXT, "first_stint": INT, "last_stint": INT},
        "dismissals": dict(DISMISSALS.schema),
    }
    return {name: pl.DataFrame(rows[name], schema=schema, orient="row") for name, schema in schemas.items()}


def _in_stints(rows: pl.DataFrame, stints: pl.DataFrame) -> pl.DataFrame:
    """What happens at the very moment of a change belongs to the stint that the change ends."""
    return (
        rows.sort("match_id", "elapsed", pl.exclude("match_id", "elapsed"))
        .join_asof(
            stints.select("match_id", "start", "stint"),
            left_on="elapsed",
            right_on="start",
            by="match_id",
            allow_exact_matches=False,
            check_sortedness=False,
        )
        .drop_nulls("stint")
    )


def _with_goals(stints: pl.DataFrame, goals: pl.DataFrame) -> pl.DataFrame:
    scored = goals.group_by("match_id", "stint").agg(
        (pl.col("side") == side).sum().cast(INT).alias(f"{side}_goals") for side in SIDES
    )
    margin = pl.col("home_goals") - pl.col("away_goals")
    return (
        stints.join(scored, on=["match_id", "stint"], how="left", maintain_order="left")
        .with_columns(pl.col("home_goals", "away_goals").fill_null(0))
        .with_columns(goal_difference=margin.cum_sum().over("match_id") - margin)
    )


def _appearances(spells: pl.DataFrame, stints: pl.DataFrame, feed: Feed) -> pl.DataFrame:
    starts = stints.select("match_id", "start", first_stint="stint")
    stops = stints.select("match_id", stop=pl.col("start") + pl.col("minutes"), last_stint="stint")
    positions = feed.lineups.group_by("match_id", "player_id").agg(pl.col("position").min())
    return (
        spells.join(starts, on=["match_id", "first_stint"])
        .join(stops, on=["match_id", "last_stint"])
        .join(positions, on=["match_id", "player_id"], how="left")
        .join(feed.people.select("player_id", usual="position").unique("player_id"), on="player_id", how="left")
        .with_columns(minutes=pl.col("stop") - pl.col("start"), position=pl.coalesce("position", "usual"))
        .sort("match_id", "first_stint", "side", "player_id")
    )
