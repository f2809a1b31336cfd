"""Understat's league and match JSON: as its site gives them, as soccerdata caches them, or in understatapi's parts."""

import datetime as dt
import html
import re
from typing import Annotated, Literal

import polars as pl
from msgspec import Meta, Raw, Struct

from pm_pipeline.errors import BadValueError, StrayFileError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder, Team
from pm_pipeline.feeds.parsing.documents import Goals, Records, decode_records, read_json
from pm_pipeline.feeds.parsing.minutes import place_on_clock
from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, Provider, group_under_season, nearest
from pm_pipeline.feeds.schema import EVENTS, SHOTS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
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
SHORTEST_MATCH, LATEST_SHOT = 76, 115  # minutes
FULL_TIME = 90


class Club(Struct):
    id: str
    title: str


class Fixture(Struct):
    id: str
    h: Club
    a: Club
    goals: dict[str, Goals | None]
    datetime: dt.datetime


class League(Struct, rename={"dates_data": "datesData"}):
    dates: list[Raw] = []
    dates_data: list[Raw] = []


class LeagueName(Struct):
    league_id: str
    league: str
    id: str = ""  # of a match, in a file that describes one


class LeagueNames(Struct):
    stat: list[LeagueName]


class Appearance(Struct):
    id: str
    player_id: str
    player: str
    position: str
    time: Annotated[int, Meta(ge=0, le=cells.MAX_MINUTE)]
    red_card: int
    roster_in: str  # the row of the player who replaced him, "0" for none


class Shot(
    Struct, frozen=True, rename={"x": "X", "y": "Y", "xg": "xG", "body_part": "shotType", "last_action": "lastAction"}
):
    match_id: str
    minute: Annotated[int, Meta(ge=0, le=cells.MAX_MINUTE)]
    result: str
    x: float
    y: float
    xg: float
    player_id: str
    situation: str
    body_part: str
    last_action: str | None = None
    player_assisted: str | None = None


Rosters = dict[Literal["h", "a"], dict[str, Appearance] | list[Appearance]]
Shots = dict[Literal["h", "a"], list[Shot]]


class Match(Struct, rename={"rosters_data": "rostersData", "shots_data": "shotsData"}):
    rosters: Rosters | None = None
    shots: Shots | None = None
    rosters_data: Rosters | None = None
    shots_data: Shots | None = None


def recognise(file: SourceFile, head: str) -> Label | None:
    is_part = re.match(r'\s*\{\s*"[ha]"\s*:', head)
    if is_part and (
        '"player_assisted"' in head or re.fullmatch(r'\s*\{(\s*"[ha]"\s*:\s*\[\s*\]\s*,?){2}\s*\}\s*', head)
    ):
        return Label("shots", _match_id(file))
    if '"roster_in"' in head or '"player_assisted"' in head or re.search(r'"rosters(Data)?"\s*:\s*\{', head):
        return Label("events", _match_id(file))
    if '"isResult"' in head or '"npxGA"' in head:
        return Label("season", " ".join(fixture.id for fixture in _fixtures(file).sound))
    if '"league_id"' in head and re.match(r'\s*\{\s*"stat"\s*:', head):
        return Label("leagues")
    if '"league_id"' in head and '"h_ppda"' in head:
        return Label("info", read_json(file, LeagueName).id)
    return None


def group(files: Labelled) -> Deliveries:
    """A match's shots and its league's name may lie in files of their own."""
    leagues = [file for file, label in files if label.role == "leagues"]
    shots = [(file, label) for file, label in files if label.role == "shots"]
    infos = {label.key: file for file, label in files if label.role == "info"}
    seasons = {file: label.key.split() for file, label in files if label.role == "season"}
    # Rosters do not say which match they are of. If their file's name does not either, the shots beside them do.
    keyed = [
        (file, Label("events", dict(shots)[nearest([each for each, _ in shots], file)].key))
        if label == Label("events") and shots
        else (file, label)
        for file, label in files
        if label.role in ("events", "shots", "season")
    ]
    for name, delivery in group_under_season(keyed):
        for season in delivery.get("season", []):
            delivery["leagues"] = [nearest(leagues, season)] if leagues else []
            delivery["info"] = [infos[key] for key in seasons[season] if key in infos][:1]
        yield name, delivery


def _match_id(file: SourceFile) -> str:
    found = re.search(rb'"match_id"\s*:\s*"(\w+)"', file.read().replace(b"\0", b""))
    return found[1].decode() if found else file.number


def _fixtures(file: SourceFile) -> Records[Fixture]:
    found = read_json(file, League | list[Raw])  # type: ignore[arg-type]
    return decode_records(file, found.dates or found.dates_data if isinstance(found, League) else found, Fixture)


def read(delivery: Delivery) -> Feed:
    if "season" not in delivery:
        raise StrayFileError(f"{delivery['events'][0]}: no Understat league file lists this match")
    listing, feed = delivery["season"][0], FeedBuilder()
    fixtures = _fixtures(listing)
    if not fixtures.sound:
        raise listing.error("lists no matches")
    league = _league(delivery)
    season = cells.summer_to_summer_season(fixture.datetime.date() for fixture in fixtures.sound)

    def add(fixture: Fixture, is_here: bool, **files: str) -> None:
        home, away = (
            Team(club.id, html.unescape(club.title), fixture.goals.get(key) if is_here else None)
            for key, club in (("h", fixture.h), ("a", fixture.a))
        )
        feed.match(fixture.id, listing, league, home, away, season=season, date=fixture.datetime.date(), **files)

    if "events" not in delivery:
        feed.notes += fixtures.notes
        for fixture in fixtures.sound:
            add(fixture, is_here=False)
        return feed.build()
    file, shots_file = delivery["events"][0], delivery.get("shots", delivery["events"])[0]
    fixture = {each.id: each for each in fixtures.sound}[_match_id(file) or _match_id(shots_file)]
    files = {"lineups_file": str(file), "events_file": str(file), "shots_file": str(shots_file)}
    try:
        rosters, shots = _rosters_and_shots(file, shots_file)
    except BadValueError as error:
        add(fixture, is_here=True, **files)
        feed.reject(error)
        return feed.build()
    add(fixture, is_here=shots is not None, **files)
    if shots is not None and (fault := _odd_length(rosters, shots)):
        feed.reject(file.bad_value(fault))
        return feed.build()
    return feed.build() if shots is None else _with_play(feed, rosters, shots)


def _rosters_and_shots(file: SourceFile, shots_file: SourceFile) -> tuple[Rosters, Shots | None]:
    """No shots means that their part has not arrived."""
    match = read_json(file, Match)
    rosters, shots = match.rosters or match.rosters_data, match.shots or match.shots_data
    if rosters is None:
        return read_json(file, Rosters), None if shots_file == file else read_json(shots_file, Shots)
    return rosters, shots or {}


def _odd_length(rosters: Rosters, shots: Shots) -> str | None:
    """The feed has no clock, and only league matches."""
    if (
        0
        < (played := max((row.time for roster in rosters.values() for row in _rows(roster)), default=0))
        < SHORTEST_MATCH
    ):
        return f"nobody plays more than {played} minutes: it was abandoned"
    last = max((shot.minute for side in shots.values() for shot in side), default=0)
    return f"a shot is taken in minute {last}" if last > LATEST_SHOT else None


def _rows(roster: dict[str, Appearance] | list[Appearance]) -> list[Appearance]:
    return list(roster.values()) if isinstance(roster, dict) else roster


def _league(delivery: Delivery) -> str:
    """The season's file does not name its league, so its path or a file beside it must."""
    file = delivery["season"][0]
    names = [read_json(info, LeagueName).league for info in delivery.get("info", [])]
    if cached := re.fullmatch(r"league_(\d+)_season_\d+", file.location.stem):
        listed = (each for leagues in delivery.get("leagues", []) for each in read_json(leagues, LeagueNames).stat)
        names += [each.league for each in listed if each.league_id == cached[1]]
    for name in [*names, *reversed(file.location.parts)]:
        for code, league in LEAGUES.items():
            if re.search(rf"(?<![a-z]){code.replace(' ', ' ?')}(?![a-z])", fold(name)):
                return league
    raise file.error("its name must say the league: EPL, La_liga, Bundesliga, Serie_A, Ligue_1 or RFPL")


def _with_play(feed: FeedBuilder, rosters: Rosters, listed_shots: Shots) -> Feed:
    events, shots = [], []
    for key, roster in rosters.items():
        side, rows = SIDES[key], _rows(roster)
        ids_by_name = {row.player: row.player_id for row in rows}
        for row in rows:
            feed.lineup(
                side,
                row.player_id,
                row.position != "Sub",
                "CF" if row.position == "FW" else vocabulary.position(row.position),
            )
            feed.person(row.player_id, name=html.unescape(row.player))
        events += [{"side": side, **change} for change in _changes(rows)]
        for shot in dict.fromkeys(listed_shots.get(key, [])):  # the site has sent rows twice, under new ids
            common = {"side": side, "player_id": shot.player_id, "minute": shot.minute + 1}
            if shot.result in ("Goal", "OwnGoal"):
                events.append(common | {"type": "goal" if shot.result == "Goal" else "own_goal"})
            if shot.result != "OwnGoal":
                shots.append(
                    common | _describe(shot) | {"assist_player_id": ids_by_name.get(shot.player_assisted or "")}
                )
    built = feed.build()
    timed_events, timed_shots = (
        pl.DataFrame(rows, schema={**table.schema, "minute": INT}).with_columns(
            match_id=pl.lit(feed.match_id),
            minute=pl.col("minute").clip(1, FULL_TIME),
            added=(pl.col("minute") - FULL_TIME).clip(lower_bound=0),
        )
        for rows, table in ((events, EVENTS), (shots, SHOTS))
    )
    placed = place_on_clock(built.listed_matches.with_columns(has_extra_time=False), timed_events, timed_shots)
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


PROVIDER = Provider("understat", recognise, group, read)
