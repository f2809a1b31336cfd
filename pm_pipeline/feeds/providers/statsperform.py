"""Stats Perform's MA3 event file, with the MA1 match file for names. Each comes as JSON or XML."""

import datetime as dt
import re
from typing import Any

import msgspec
from msgspec import Struct

from pm_pipeline.feeds import cells, vocabulary
from pm_pipeline.feeds.builder import FeedBuilder, Team
from pm_pipeline.feeds.documents import XmlQualifiers, child, read_json, read_xml
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_around
from pm_pipeline.feeds.providers.opta_events import GOAL, Event, add_play
from pm_pipeline.feeds.schema import SIDES, Feed
from pm_pipeline.feeds.source import SourceFile

SHOOT_OUT = 5
KINDS = {"domestic league": "league", "domestic cup": "cup", "domestic super cup": "cup"}


class Named(Struct, rename="camel"):
    id: str = ""
    name: str = ""
    position: str = ""
    neutral: str = ""
    competition_format: str = ""
    country: "Named | None" = None


class MatchInfo(Struct, rename="camel"):
    id: str
    date: str
    competition: Named
    tournament_calendar: Named
    contestant: list[Named]
    local_date: str | None = None
    venue: Named | None = None


class Details(Struct, rename="camel"):
    match_status: str = "Played"
    scores: dict[str, dict[str, int]] = {}


class Qualifier(Struct, rename="camel", gc=False):
    qualifier_id: int
    value: str | None = None


class JsonEvent(Struct, rename="camel", gc=False):
    event_id: int
    type_id: int
    period_id: int
    time_min: int
    time_sec: int
    contestant_id: str = ""
    player_id: str | None = None
    player_name: str | None = None
    x: float = 0
    y: float = 0
    qualifier: tuple[Qualifier, ...] = ()


class Player(Struct, rename="camel"):
    player_id: str
    first_name: str = ""
    last_name: str = ""
    short_first_name: str = ""
    short_last_name: str = ""
    known_name: str = ""
    position: str = ""
    sub_position: str = ""


class LineUp(Struct):
    player: list[Player] = []


class LiveData(Struct, rename="camel"):
    match_details: Details = msgspec.field(default_factory=Details)
    event: list[JsonEvent] = []
    line_up: list[LineUp] = []


class Document(Struct, rename="camel"):
    match_info: MatchInfo | None = None
    live_data: LiveData = msgspec.field(default_factory=LiveData)
    match: "list[Document]" = []  # MA1 can come wrapped


class Content(Struct):
    """What either spelling of either file holds."""

    info: MatchInfo
    details: Details
    events: list[Event]
    names: dict[str | None, str | None]
    players: list[Player]


def recognise(file: SourceFile, head: str) -> Label | None:
    found = re.search(r'"matchInfo"\s*:\s*\{[^{}]*?"id"\s*:\s*"(\w+)"|<matchInfo\b[^>]*?\sid="(\w+)"', head)
    if not found:
        return None
    has_events = re.search(r'"event"\s*:\s*\[|<events>', head)
    return Label("events" if has_events else "summary", found[1] or found[2])


def read(delivery: Delivery) -> Feed:
    contents = {role: _read(files[0]) for role, files in delivery.items()}
    role = "events" if "events" in contents else "summary"
    match = contents[role]
    info, contestants = match.info, {team.position: team for team in match.info.contestant}
    is_here = role == "events" and match.details.match_status == "Played"
    home, away = (
        Team(contestants[side].id, contestants[side].name, _score(match, contestants[side]) if is_here else None)
        for side in SIDES
    )
    kind = KINDS.get(info.competition.competition_format.lower())
    country = info.competition.country.name if kind and info.competition.country else ""
    columns: dict[str, object] = {"kind": kind} if kind else {}
    if info.venue and info.venue.neutral:
        columns["is_neutral"] = info.venue.neutral == "yes"
    feed = FeedBuilder()
    feed.match(
        info.id,
        delivery[role][0],
        f"{country} {info.competition.name}".strip(),
        home,
        away,
        season=cells.season(info.tournament_calendar.name.split(" ")[0]),  # as in "2022 Qatar"
        date=dt.date.fromisoformat((info.local_date or info.date)[:10]),
        **columns,
    )
    add_play(feed, match.events, {team.id: side for side, team in contestants.items() if side in SIDES})
    players = {player.player_id: player for content in contents.values() for player in content.players}
    for player in players.values():
        short_name = f"{player.short_first_name or player.first_name} {player.short_last_name or player.last_name}"
        feed.person(
            player.player_id,
            name=player.known_name or short_name.strip(),
            full_name=f"{player.first_name} {player.last_name}".strip(),
            position=vocabulary.position((player.sub_position or player.position).split(" ")[-1]),
        )
    for player_id, name in match.names.items():
        if player_id and player_id not in players:
            feed.person(player_id, name=name)
    return feed.build()


def _score(match: Content, team: Named) -> int:
    """`total` is not known to leave out a shoot-out, so the score after extra or full time comes first."""
    scores = match.details.scores
    if "et" in scores:
        return scores["et"][team.position]
    has_shoot_out = "pen" in scores or any(e.period == SHOOT_OUT and e.type_id == GOAL for e in match.events)
    return scores["ft" if has_shoot_out or "total" not in scores else "total"][team.position]


def _read(file: SourceFile) -> Content:
    return _read_xml(file) if b"<matchInfo" in file.head() else _read_json(file)


def _read_json(file: SourceFile) -> Content:
    document = read_json(file, Document)
    document = document.match[0] if document.match else document
    if document.match_info is None:
        raise file.error("has no matchInfo")
    live = document.live_data
    events = [
        Event(
            each.event_id,
            each.type_id,
            each.period_id,
            60 * each.time_min + each.time_sec,
            each.contestant_id,
            each.player_id,
            each.x,
            each.y,
            {qualifier.qualifier_id: qualifier.value for qualifier in each.qualifier},
        )
        for each in live.event
    ]
    names = {each.player_id: each.player_name for each in live.event}
    players = [player for lineup in live.line_up for player in lineup.player]
    return Content(document.match_info, live.match_details, events, names, players)


def _read_xml(file: SourceFile) -> Content:
    root = read_xml(file)
    info, live = child(root, ".//{*}matchInfo"), child(root, ".//{*}liveData")
    details = child(live, "{*}matchDetails")
    parts = {name: _named(info.find("{*}" + name)) for name in ("competition", "tournamentCalendar", "venue")}
    contestants = [_named(team) for team in info.iter("{*}contestant")]
    scores = {each.tag.rpartition("}")[2]: dict(each.attrib) for each in details.iterfind("{*}scores/*")}
    events, names = [], {}
    for each in live.iterfind("{*}events/{*}event"):
        listed, player_id = each.attrib, each.get("playerId")
        if player_id not in names:
            names[player_id] = each.get("playerName")
        events.append(
            Event(
                int(listed["eventId"]),
                int(listed["typeId"]),
                int(listed["periodId"]),
                60 * int(listed["timeMin"]) + int(listed["timeSec"]),
                each.get("contestantId"),
                player_id,
                float(each.get("x", 0)),
                float(each.get("y", 0)),
                XmlQualifiers(each, "qualifierId"),
            )
        )
    return Content(
        msgspec.convert({**info.attrib, **parts, "contestant": contestants}, MatchInfo),
        msgspec.convert({**details.attrib, "scores": scores}, Details, strict=False),
        events,
        names,
        [msgspec.convert(dict(each.attrib), Player) for each in live.iterfind("{*}lineUp/{*}player")],
    )


def _named(element: Any) -> dict[str, Any] | None:
    if element is None:
        return None
    return {"name": (element.text or "").strip(), **element.attrib, "country": _named(element.find("{*}country"))}


PROVIDER = Provider("statsperform", recognise, group_around("events"), read)
