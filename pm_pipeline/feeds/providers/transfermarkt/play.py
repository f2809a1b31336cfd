"""From the rows of Transfermarkt's chosen games to the canonical tables."""

from collections.abc import Iterator

import polars as pl

from pm_pipeline.feeds.parsing.extra_time import with_extra_time
from pm_pipeline.feeds.parsing.minutes import IS_GOAL, offs_and_ons, place_on_clock
from pm_pipeline.feeds.providers.transfermarkt import games
from pm_pipeline.feeds.providers.transfermarkt.tables import Tables
from pm_pipeline.feeds.repeats import merge_repeats
from pm_pipeline.feeds.schema import FINDINGS, IS_PLAYED, OTHER_SIDE, PEOPLE, REJECTED, REPAIRED, SHOTS, SIDES
from pm_pipeline.table import BOOL, INT, TEXT, Frames, nulls

SEASON = ("league", "season")
FEWEST_TO_JUDGE_BY = 20  # games
USUAL_SHARE = 0.5
IS_KICK = pl.col("type").str.starts_with("kick")


def with_play(
    tables: Tables, listed: pl.DataFrame, named: pl.DataFrame, profiles: pl.DataFrame
) -> tuple[Frames, list[str]]:
    """And notes on what is left out."""
    merged = merge_repeats({"listed_matches": [listed]})
    listed, events = merged["listed_matches"], games.events(tables)
    has_rows = [pl.col("match_id").is_in(rows["match_id"].unique().implode()) for rows in (named, events)]
    listed = listed.with_columns(
        *(pl.lit(str(tables.delivery[f"game_{part}"][0])).alias(f"{part}_file") for part in ("lineups", "events")),
        *nulls("shots_file"),
        has_lineups=has_rows[0],
        has_events=has_rows[1],
    )
    is_bare = IS_PLAYED.any().over(SEASON) & ~pl.col("has_lineups").any().over(SEASON)
    bare, listed = listed.filter(is_bare), listed.filter(~is_bare)
    lineups = (
        _with_sides(named, listed)
        .drop_nulls("side")
        .sort("is_starter", descending=True, maintain_order=True)
        .unique(["match_id", "side", "player_id"], keep="first", maintain_order=True)
    )
    events = _with_sides(events, listed).filter(pl.col("type").is_not_null())
    listed = _without_shoot_outs(listed, events)
    events = _of_players(events.filter(~IS_KICK), lineups)
    findings = FINDINGS.concat([merged["findings"], *_findings(listed, events)])
    timed = events.drop_nulls(["minute", "side"]).with_columns(
        side=pl.when(type="own_goal").then(pl.col("side").replace(OTHER_SIDE)).otherwise("side"),
        added=pl.lit(0, INT),
        half=pl.lit(None, INT),
    )
    no_shots = pl.DataFrame(schema={**SHOTS.schema, "minute": INT, "added": INT, "half": INT})
    listed = with_extra_time(listed.with_columns(extra_time=pl.lit(None, BOOL), golden_goal=False), timed, no_shots)
    periods, placed, _ = place_on_clock(listed, offs_and_ons(timed), no_shots)
    frames = {"listed_matches": listed, "periods": periods, "lineups": lineups.with_columns(name=pl.lit(None, TEXT))}
    frames |= {"events": placed, "findings": findings, "people": _people(lineups, timed, profiles)}
    count = bare.select(SEASON).n_unique()
    note = f"{tables.folder}: {bare.height:,} games are left out, since their {count} league-seasons have no line-ups"
    return frames, [note] * (count > 0)


def _with_sides(rows: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """The rows of these games alone."""
    clubs = listed.select("match_id", "home_team_id", "away_team_id")
    side = pl.coalesce(pl.when(pl.col("team_id") == pl.col(f"{side}_team_id")).then(pl.lit(side)) for side in SIDES)
    return rows.join(clubs, on="match_id", maintain_order="left").select(*rows.columns, side=side)


def _of_players(events: pl.DataFrame, lineups: pl.DataFrame) -> pl.DataFrame:
    """Without the cards of those who never played, whose minutes are often unknown."""
    entrants = events.select("match_id", player_id="player_in_id")
    played = pl.concat([lineups.filter("is_starter").select(entrants.columns), entrants])
    cards = events.filter(type="red_card")
    return pl.concat([events.filter(pl.col("type") != "red_card"), cards.join(played, on=played.columns, how="semi")])


def _without_shoot_outs(listed: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """The score includes a shoot-out's goals, whose kicks are not always listed."""
    counts = events.group_by("match_id").agg(
        *((IS_GOAL & (pl.col("side") == side)).sum().cast(INT).alias(f"{side}_in_play") for side in SIDES),
        *(
            ((pl.col("type") == "kick_scored") & (pl.col("side") == side)).sum().cast(INT).alias(f"{side}_kicks")
            for side in SIDES
        ),
        has_kicks=IS_KICK.any(),
    )
    score, in_play, kicks = ([pl.col(f"{side}_{what}") for side in SIDES] for what in ("goals", "in_play", "kicks"))
    home, away = score[0] - in_play[0], score[1] - in_play[1]
    stage = pl.col("round")
    is_tie = ((pl.col("kind") != "league") | pl.col("has_kicks")) & ~stage.str.contains("1st leg")
    is_undecided = (in_play[0] == in_play[1]) | stage.str.contains("2nd leg")
    # One or two goals for one side alone are likelier to be missing from the events.
    is_a_tally = (pl.min_horizontal(home, away) >= 1 - pl.col("has_kicks").cast(INT)) & (home - away).abs().is_between(
        1, 3
    )
    is_listed = ((home == kicks[0]) & (away == kicks[1])) | ((home == 0) & (away == 0))
    is_inferred = is_tie & is_undecided & is_a_tally & (pl.col("has_kicks") | ~stage.str.contains("group|matchday"))
    return listed.join(counts, on="match_id", how="left", maintain_order="left").with_columns(
        *(
            pl.when(is_listed | is_inferred).then(played).otherwise(total).alias(f"{side}_goals")
            for side, total, played in zip(SIDES, score, in_play, strict=True)
        ),
        shoot_out=pl.when(is_inferred & ~is_listed).then(pl.format("{}-{}", home, away)),
    )


def _findings(listed: pl.DataFrame, events: pl.DataFrame) -> Iterator[pl.DataFrame]:
    what = pl.col("type").str.replace("_", " ")
    fault = pl.coalesce(
        "flaw",
        pl.when(pl.col("minute").is_null()).then(pl.format("the minute of one {} is not known", what)),
        pl.when(pl.col("side").is_null()).then(pl.format("one {} belongs to neither club", what)),
    )
    faults = events.with_columns(fault=fault).group_by("match_id").agg(pl.col("fault").min())
    has_changes = pl.col("match_id").is_in(events.filter(type="substitution")["match_id"].unique().implode())
    has_goals = pl.col("home_goals") + pl.col("away_goals") > 0
    # Only the goalless would be left of a season without events, and those with no substitutions.
    is_missed = (has_changes.mean().over(SEASON) > USUAL_SHARE) & (pl.len().over(SEASON) >= FEWEST_TO_JUDGE_BY)
    is_missed |= has_goals.any().over(SEASON) & ~pl.col("has_events").any().over(SEASON)
    reasons = [
        (REJECTED, "source", pl.col("flaw")),
        (REJECTED, "lineups", pl.when(~pl.col("has_lineups")).then(pl.lit("it has no line-ups"))),
        (REJECTED, "events", pl.when(~pl.col("has_events") & is_missed).then(pl.lit("it has no events"))),
        (REJECTED, "events", pl.col("fault")),
        (
            REPAIRED,
            "events",
            pl.format("its score is taken to include a shoot-out of {}, which is not listed", "shoot_out"),
        ),
    ]
    judged = listed.filter(IS_PLAYED | pl.col("flaw").is_not_null()).join(faults, on="match_id", how="left")
    for outcome, part, reason in reasons:
        found = judged.select("match_id", outcome=pl.lit(outcome), source_file=f"{part}_file", reason=reason)
        yield (found := found.drop_nulls("reason"))
        judged = judged.join(found, on="match_id", how="anti")


def _people(lineups: pl.DataFrame, events: pl.DataFrame, profiles: pl.DataFrame) -> pl.DataFrame:
    """Some who play are missing from the table of players, and some from the line-ups."""
    named = lineups.group_by("player_id").agg(listed=pl.col("name").drop_nulls().unique().min())
    entrants = events.select(player_id="player_in_id").drop_nulls().unique()
    known = named.join(entrants, on="player_id", how="full", coalesce=True).join(profiles, on="player_id", how="left")
    return PEOPLE.conform(known.with_columns(name=pl.coalesce("name", "listed")))
