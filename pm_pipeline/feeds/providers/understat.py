"""Understat's league and match JSON, as saved by the user."""

import datetime as dt
import html
import re
from typing import Literal

import polars as pl
from msgspec import Struct, field

from pm_pipeline.feeds import cells, vocabulary
from pm_pipeline.feeds.builder import FeedBuilder, Team
from pm_pipeline.feeds.documents import read_json
from pm_pipeline.feeds.minutes import place_on_clock
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_under_season
from pm_pipeline.feeds.schema import EVENTS, SHOTS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.names import fold
from pm_pipeline.table import INT

LEAGUES = {
    "epl": "England Premier League",
    "la liga": "Spain La Liga",
    "bundesliga": "Germany Bundesliga",
    "serie a": "Italy Serie A",
    "ligue 1": "France Ligue 1",
    "rfpl": "Russia Premier League",
}
SIDES = {"h": "home", "a": "away"}
SHOT_TYPES = {"Penalty": "penalty", "DirectFreekick": "free_kick"}
FULL_TIME = 90


class Club(Struct):
    id: str
    title: str


class Fixture(Struct):
    id: str
    h: Club
    a: Club
    goals: dict[str, int | None]
    datetime: dt.datetime


class League(Struct):
    dates: list[Fixture]


class Appearance(Struct):
    id: str
    player_id: str
    player: str
    position: str
    time: int
    red_card: int
    roster_in: str  # the row of the player who replaced him, "0" for none


class Shot(Struct, rename={"x": "X", "y": "Y", "xg": "xG", "body_part": "shotType", "last_action": "lastAction"}):
    match_id: str
    minute: int
    result: str
    x: float
    y: float
    xg: float
    player_id: str
    situation: str
    body_part: str
    last_action: str | None = None
    player_assisted: str | None = None


class Match(Struct):
    rosters: dict[Literal["h", "a"], dict[str, Appearance] | list[Appearance]]
    shots: dict[Literal["h", "a"], list[Shot]] = field(default_factory=dict)


def recognise(file: SourceFile, head: str) -> Label | None:
    if '"roster_in"' in head or '"player_assisted"' in head or re.search(r'"rosters"\s*:', head):
        return Label("events", _match_id(file, read_json(file, Match)))
    if '"isResult"' in head or '"npxGA"' in head:
        return Label("season", " ".join(fixture.id for fixture in read_json(file, League).dates))
    return None


def _match_id(file: SourceFile, match: Match) -> str:
    named = (shot.match_id for shots in match.shots.values() for shot in shots)
    return next(named, file.number)


def read(delivery: Delivery) -> Feed:
    if "season" not in delivery:
        raise delivery["events"][0].error("no Understat league file lists this match")
    listing = delivery["season"][0]
    fixtures = read_json(listing, League).dates
    first_day = min(fixture.datetime.date() for fixture in fixtures)
    season, league = cells.summer_to_summer_season(first_day), _league(listing)
    file = delivery.get("events", [listing])[0]
    match = read_json(file, Match) if "events" in delivery else None
    feed = FeedBuilder()
    for fixture in [{each.id: each for each in fixtures}[_match_id(file, match)]] if match else fixtures:
        home, away = (
            Team(club.id, html.unescape(club.title), fixture.goals[key] if match else None)
            for key, club in (("h", fixture.h), ("a", fixture.a))
        )
        feed.match(fixture.id, file, league, home, away, season=season, date=fixture.datetime.date())
    return _with_play(feed, match) if match else feed.build()


def _league(file: SourceFile) -> str:
    """The file does not name its league, so its path must."""
    for part in reversed(file.location.parts):
        for code, league in LEAGUES.items():
            if re.search(rf"(?<![a-z]){code.replace(' ', ' ?')}(?![a-z])", fold(part)):
                return league
    raise file.error("its name must say the league: EPL, La_liga, Bundesliga, Serie_A, Ligue_1 or RFPL")


def _with_play(feed: FeedBuilder, match: Match) -> Feed:
    events, shots = [], []
    for key, roster in match.rosters.items():
        side, rows = SIDES[key], list(roster.values()) if isinstance(roster, dict) else roster
        ids_by_name = {row.player: row.player_id for row in rows}
        for row in rows:
            feed.lineup(side, row.player_id, row.position != "Sub", vocabulary.position(row.position))
            feed.person(row.player_id, name=html.unescape(row.player))
        events += [{"side": side, **change} for change in _changes(rows)]
        for shot in match.shots.get(key, []):
            common = {"side": side, "player_id": shot.player_id, "minute": shot.minute + 1}
            if shot.result in ("Goal", "OwnGoal"):
                events.append(common | {"type": "goal" if shot.result == "Goal" else "own_goal"})
            if shot.result != "OwnGoal":
                shots.append(
                    common | _describe(shot) | {"assist_player_id": ids_by_name.get(shot.player_assisted or "")}
                )
    built = feed.build()
    frames = (
        pl.DataFrame(rows, schema={**table.schema, "minute": INT}).with_columns(
            match_id=pl.lit(feed.match_id),
            minute=pl.col("minute").clip(1, FULL_TIME),
            added=(pl.col("minute") - FULL_TIME).clip(lower_bound=0),
        )
        for rows, table in ((events, EVENTS), (shots, SHOTS))
    )
    timed_events, timed_shots = frames
    placed = place_on_clock(
        built.listed_matches,
        timed_events.with_columns(is_substitution=pl.col("type").is_in(["off", "on"])),
        timed_shots,
    )
    return Feed.of(built.frames() | dict(zip(("periods", "events", "shots"), placed, strict=True)))


def _changes(rows: list[Appearance]) -> list[dict[str, object]]:
    """There are no events: a player leaves after his minutes, and his replacement's begin there."""
    by_row_id = {row.id: row for row in rows if row.position == "Sub"}
    changes: list[dict[str, object]] = []
    for row in (row for row in rows if row.position != "Sub"):
        played = row.time
        while row.roster_in in by_row_id:
            leaver, row = row, by_row_id.pop(row.roster_in)
            minute = min(played + 1, FULL_TIME)  # 45 minutes played is a change at half-time
            changes.append({"type": "off", "player_id": leaver.player_id, "minute": minute})
            changes.append({"type": "on", "player_id": row.player_id, "minute": minute})
            played += row.time
        if row.red_card:
            changes.append({"type": "red_card", "player_id": row.player_id, "minute": min(played + 1, FULL_TIME)})
    return changes


def _describe(shot: Shot) -> dict[str, object]:
    return {
        "x": shot.x,
        "y": 1 - shot.y,
        "shot_type": SHOT_TYPES.get(shot.situation, "header" if shot.body_part == "Head" else "open_play"),
        "is_goal": shot.result == "Goal",
        "situation": vocabulary.situation(shot.situation),
        "last_action": vocabulary.last_action(shot.last_action or ""),
        "provider_xg": shot.xg,
    }


PROVIDER = Provider("understat", recognise, group_under_season, read)
