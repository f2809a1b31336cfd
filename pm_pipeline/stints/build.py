"""Checking a feed's matches and cutting them into stints."""

from collections import defaultdict

import polars as pl

from pm_pipeline.checks.findings import findings
from pm_pipeline.checks.lineups import starters_of
from pm_pipeline.checks.score import credited_goals
from pm_pipeline.checks.season import check_season
from pm_pipeline.feeds.positions import LINE_OF, ROLE_OF
from pm_pipeline.feeds.schema import IS_PLAYED, REJECTED, SIDES, Feed, sides_of
from pm_pipeline.stints.clock import JUST_AFTER_KICK_OFF, period_spans, with_times
from pm_pipeline.stints.schema import DISMISSALS, STINT_TABLES
from pm_pipeline.stints.shots import describe_shots
from pm_pipeline.stints.sweep import KINDS_OF_CHANGE, Change, UnsoundMatchError, sweep_match
from pm_pipeline.table import FLOAT, INT, TEXT, Frames


def build_stints(feed: Feed) -> Frames:
    """The tables of `STINT_TABLES`. An unsound match goes to `rejected_matches`, and the rest go on."""
    feed = check_season(feed)
    listed, spans = feed.listed_matches.sort("match_id"), period_spans(feed.periods)
    goals = with_times(credited_goals(feed.events), spans, JUST_AFTER_KICK_OFF)
    changes = with_times(feed.events.filter(pl.col("type").is_in(KINDS_OF_CHANGE)), spans)
    ends = (
        with_times(spans.select("match_id", "period", second="seconds"), spans)
        .group_by("match_id")
        .agg(end=pl.col("elapsed").max(), final_clock=pl.col("clock").max())
    )
    played = listed.filter(IS_PLAYED).join(ends, on="match_id", maintain_order="left")
    swept = _sweep_all(played, starters_of(feed), changes)
    found = pl.concat([feed.findings, findings(swept["faults"], listed, REJECTED, pl.col("reason"), "events")])
    found = listed.drop("source_file").join(found, on="match_id", maintain_order="left_right")
    rejected = found.filter(outcome=REJECTED)
    kept = listed.join(rejected, on="match_id", how="anti", maintain_order="left")
    minutes = changes.group_by("match_id", "clock").agg(pl.col("minute").max())
    stints = (
        swept["stints"]
        .join(
            minutes.rename({"clock": "start_clock", "minute": "start_minute"}),
            on=["match_id", "start_clock"],
            how="left",
            maintain_order="left",
        )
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
        "matches": kept.filter(IS_PLAYED),
        "rejected_matches": rejected,
        "match_findings": found.join(rejected, on="match_id", how="anti", maintain_order="left"),
        "waiting_matches": kept.filter(~IS_PLAYED),
        "unsound_results": listed.filter(IS_PLAYED).join(rejected, on="match_id", how="semi", maintain_order="left"),
        "squads": _squads(appearances, feed),
        "stints": _with_goals(stints, goals),
        "appearances": appearances,
        "goals": goals,
        "dismissals": swept["dismissals"].join(minutes, on=["match_id", "clock"], maintain_order="left"),
        "placed_shots": describe_shots(shots, goals, appearances),
        "people": feed.people.join(appearances, on="player_id", how="semi"),
    }
    return {table.name: table.conform(frames[table.name]) for table in STINT_TABLES}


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
        "dismissals": {name: dtype for name, dtype in DISMISSALS.schema.items() if name != "minute"},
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
    (line, usual_line), (role, usual_role) = (
        [pl.col(name).replace_strict(codes, default=None) for name in ("position", "usual")]
        for codes in (LINE_OF, ROLE_OF)
    )
    is_as_usual = line.is_null() | ((line == "GK") == (usual_line == "GK"))
    return (
        spells.join(starts, on=["match_id", "first_stint"])
        .join(stops, on=["match_id", "last_stint"])
        .join(positions, on=["match_id", "player_id"], how="left")
        .join(feed.people.select("player_id", usual="position").unique("player_id"), on="player_id", how="left")
        .with_columns(
            minutes=pl.col("stop") - pl.col("start"),
            position=pl.coalesce(line, usual_line),
            role=pl.coalesce(role, pl.when(is_as_usual).then(usual_role)),
        )
        .sort("match_id", "first_stint", "side", "player_id")
    )


def _squads(appearances: pl.DataFrame, feed: Feed) -> pl.DataFrame:
    names = feed.lineups.group_by("match_id", "player_id").agg(pl.col("name").min())
    played = (
        appearances.join(sides_of(feed.listed_matches), on=["match_id", "side"])
        .join(names, on=["match_id", "player_id"], how="left")
        .group_by("league", "season", "team_id", "player_id")
        .agg(pl.col("name").drop_nulls().mode().min())
        .join(feed.people.unique("player_id"), on="player_id", how="left", suffix="_usual")
    )
    # What is known of the id is known of this player only if it goes with their name.
    is_his = pl.col("name").is_null() | (pl.col("name") == pl.col("name_usual"))
    facts = pl.when(is_his).then(pl.col("full_name", "birth_date", "nationality", "position"))
    return played.with_columns(facts, name=pl.coalesce("name", "name_usual")).sort("team_id", "player_id")
