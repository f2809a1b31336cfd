"""Understat's league and match JSON: as its site gives them, as soccerdata caches them, or in understatapi's parts."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

from pm_pipeline.errors import BadValueError, StrayFileError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import Team
from pm_pipeline.feeds.parsing.documents import Goals, Records, decode_records, read_json
from pm_pipeline.feeds.parsing.reports import Minute, ReportBuilder
from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, Provider, group_under_season, nearest
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.names import fold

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


class LeagueNames(Struct, rename={"stat_data": "statData"}):
    stat: list[LeagueName] = []
    stat_data: list[LeagueName] = []


class Appearance(Struct):
    id: str
    player_id: str
    player: str
    position: str
    time: Annotated[int, Meta(ge=0, le=cells.MAX_MINUTE)]
    red_card: int
    roster_in: str  # the row of the player who replaced them, "0" for none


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
    if '"league_id"' in head and re.match(r'\s*\{\s*"stat(Data)?"\s*:', head):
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
    listing, feed = delivery["season"][0], ReportBuilder()
    fixtures = _fixtures(listing)
    if not fixtures.sound:
        raise listing.error("lists no matches")
    league = _league(delivery)
    season = cells.summer_to_summer_season(fixture.datetime.date() for fixture in fixtures.sound)

    def add(fixture: Fixture, is_here: bool, **files: str) -> None:
        home, away = (
            Team(club.id, club.title, fixture.goals.get(key) if is_here else None)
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
    elif shots is not None:
        _add_play(feed, rosters, shots)
    return feed.build()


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
        lists = (read_json(leagues, LeagueNames) for leagues in delivery.get("leagues", []))
        listed = (each for found in lists for each in found.stat + found.stat_data)
        names += [each.league for each in listed if each.league_id == cached[1]]
    for name in [*names, *reversed(file.location.parts)]:
        for code, league in LEAGUES.items():
            if re.search(rf"(?<![a-z]){code.replace(' ', ' ?')}(?![a-z])", fold(name)):
                return league
    raise file.error("its name must say the league: EPL, La_liga, Bundesliga, Serie_A, Ligue_1 or RFPL")


def _add_play(feed: ReportBuilder, rosters: Rosters, listed_shots: Shots) -> None:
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
            feed.person(row.player_id, name=row.player)
        for minutes_played, kind, player_id in _changes(rows):
            feed.event_in(Minute(min(minutes_played + 1, FULL_TIME)), kind, side, player_id)  # 45 is at half-time
        for shot in dict.fromkeys(listed_shots.get(key, [])):  # the site has sent rows twice, under new ids
            minute = Minute.within(shot.minute + 1, 0, FULL_TIME)
            if shot.result in ("Goal", "OwnGoal"):
                feed.event_in(minute, "goal" if shot.result == "Goal" else "own_goal", side, shot.player_id)
            if shot.result != "OwnGoal":
                assist = ids_by_name.get(shot.player_assisted or "")
                feed.shot_in(minute, side=side, player_id=shot.player_id, assist_player_id=assist, **_describe(shot))


def _changes(rows: list[Appearance]) -> Iterator[tuple[int, str, str]]:
    """There are no events: a player leaves after their minutes, and their replacement's begin there."""
    by_row_id = {row.id: row for row in rows if row.position == "Sub"}
    for row in (row for row in rows if row.position != "Sub"):
        played = row.time
        while row.roster_in in by_row_id:
            leaver, row = row, by_row_id.pop(row.roster_in)
            yield played, "off", leaver.player_id
            yield played, "on", row.player_id
            played += row.time
        if row.red_card:
            yield played, "red_card", row.player_id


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
