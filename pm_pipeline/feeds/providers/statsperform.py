"""Stats Perform's MA3 event file, with the MA1 match file for names. Each comes as JSON or XML."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from pm_pipeline.errors import BadValueError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder, Team
from pm_pipeline.feeds.parsing.competitions import kind_of
from pm_pipeline.feeds.parsing.documents import (
    Goals,
    Whole,
    XmlQualifiers,
    child,
    convert,
    decode_json,
    decode_records,
    parsed,
    read_json,
    read_xml,
)
from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, Provider, group_around
from pm_pipeline.feeds.providers.opta_events import GOAL, Event, add_play
from pm_pipeline.feeds.schema import SHOOT_OUT, SIDES, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import parse_date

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
    scores: dict[str, dict[str, Goals]] = {}


class Qualifier(Struct, rename="camel", gc=False):
    qualifier_id: int
    value: str | None = None


class ListedEvent(Struct, rename="camel", gc=False):
    event_id: int
    type_id: int
    period_id: int
    time_min: Whole
    time_sec: Whole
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
    event: msgspec.Raw = msgspec.Raw(b"[]")
    line_up: list[LineUp] = []


class Document(Struct, rename="camel"):
    match_info: MatchInfo
    live_data: LiveData = msgspec.field(default_factory=LiveData)


class Wrapper(Struct):
    match: list[msgspec.Raw] = []


class Content(Struct):
    """What either spelling of either file holds about one match."""

    info: MatchInfo
    details: Details
    players: list[Player]
    read_events: Callable[[], list[tuple[Event, str | None]]]  # each with its player's name


def recognise(file: SourceFile, head: str) -> Label | None:
    found = re.search(r'"matchInfo"\s*:\s*\{[^{}]*?"id"\s*:\s*"([^"]+)"|<matchInfo\b[^>]*?\sid="([^"]+)"', head)
    if not found:
        return None
    if re.search(r'"event"\s*:\s*\[|<events>', head):
        return Label("events", found[1] or found[2])
    if re.search(r'"match"\s*:\s*\[|<matches\b', head) and len(matches := _read(file, FeedBuilder())) > 1:
        return Label("list", "\n".join(match.info.id for match in matches))
    return Label("summary", found[1] or found[2])


def group(files: Labelled) -> Deliveries:
    """An MA1 that lists several matches is a delivery of its own, and gives names to each MA3 among them."""
    lists = [(file, label) for file, label in files if label.role == "list"]
    yield from ((str(file), {"list": [file]}) for file, _ in lists)
    single = [(file, label) for file, label in files if label.role != "list"]
    here = {label.key for _, label in single}
    listed = [(file, Label("list", key)) for file, label in lists for key in here.intersection(label.key.split("\n"))]
    yield from group_around("events")(single + listed)


def read(delivery: Delivery) -> Feed:
    feed = FeedBuilder()
    contents = {role: _read(files[0], feed) for role, files in delivery.items()}
    role = next(role for role in ("events", "summary", "list") if role in contents)
    for match in contents[role]:
        versions = [each for found in contents.values() for each in found if each.info.id == match.info.id]
        players = {player.player_id: player for each in versions for player in each.players}
        try:
            names = _add_match(feed, match, delivery[role][0], has_events=role == "events")
        except BadValueError as error:
            if len(contents[role]) == 1:
                raise
            feed.notes.append(f"{error}; match {match.info.id} is left out")
            continue
        _add_people(feed, players, names)
    return feed.build()


def _add_match(feed: FeedBuilder, match: Content, file: SourceFile, has_events: bool) -> dict[str | None, str | None]:
    """Returns the names that its events give."""
    info, contestants = match.info, {team.position: team for team in match.info.contestant}
    if not contestants.keys() >= set(SIDES):
        raise file.bad_value("a match does not have a home and an away side")
    named, fault = [], None
    try:
        named = match.read_events()
    except BadValueError as error:
        fault = error
    events = [event for event, _ in named]
    is_here = has_events and match.details.match_status == "Played"
    goals = _score(file, match.details, events) if is_here else {}
    home, away = (Team(contestants[side].id, contestants[side].name, goals.get(side)) for side in SIDES)
    league, columns = _competition(info)
    feed.match(
        info.id,
        file,
        league,
        home,
        away,
        season=parsed(file, cells.season, info.tournament_calendar.name.split(" ")[0]),  # as in "2022 Qatar"
        date=parsed(file, parse_date, info.local_date or info.date),
        **columns,
    )
    if fault:
        feed.reject(fault)
    with feed.rejecting():
        add_play(feed, events, {contestants[side].id: side for side in SIDES})
    return {event.player_id: name for event, name in reversed(named)}


def _competition(info: MatchInfo) -> tuple[str, dict[str, Any]]:
    """Its name, and the columns that the name alone would get wrong."""
    name, form = info.competition.name, info.competition.competition_format.lower()
    columns: dict[str, Any] = {}
    if form in KINDS:
        columns["kind"] = KINDS[form]
        name = f"{info.competition.country.name if info.competition.country else ''} {name}".strip()
    elif form and kind_of(name) == "league":  # the format of clubs' and of nations' tournaments is the same
        columns["kind"] = "league" if "league" in form and "international" not in form else "cup"
    if info.venue and info.venue.neutral:
        columns["is_neutral"] = info.venue.neutral == "yes"
    return name, columns


def _add_people(feed: FeedBuilder, players: dict[str, Player], names: dict[str | None, str | None]) -> None:
    for player in players.values():
        short_name = f"{player.short_first_name or player.first_name} {player.short_last_name or player.last_name}"
        feed.person(
            player.player_id,
            name=player.known_name or short_name.strip(),
            full_name=f"{player.first_name} {player.last_name}".strip(),
            position=vocabulary.position(player.sub_position or player.position),
        )
    for player_id, name in names.items():
        if player_id and player_id not in players:
            feed.person(player_id, name=name)


def _score(file: SourceFile, details: Details, events: list[Event]) -> dict[str, int]:
    """`total` is not known to leave out a shoot-out, so the score after extra or full time comes first."""
    scores = details.scores
    has_shoot_out = "pen" in scores or any(e.period == SHOOT_OUT and e.type_id == GOAL for e in events)
    score = scores.get("et") or scores.get("ft" if has_shoot_out or "total" not in scores else "total", {})
    if not score.keys() >= set(SIDES):
        raise file.bad_value("a match was played, but has no final score")
    return score


def _read(file: SourceFile, feed: FeedBuilder) -> list[Content]:
    if b"<matchInfo" in file.head():
        return [_from_xml(file, info) for info in read_xml(file).iter("{*}matchInfo")]
    if wrapped := re.search(rb'"match"\s*:\s*\[', file.head().replace(b"\0", b"")) and read_json(file, Wrapper).match:
        records = decode_records(file, wrapped, Document)
        feed.notes += records.notes
        documents = records.sound
    else:
        documents = [read_json(file, Document)]
    return [
        Content(
            document.match_info,
            document.live_data.match_details,
            [player for lineup in document.live_data.line_up for player in lineup.player],
            partial(_json_events, file, document.live_data.event),
        )
        for document in documents
    ]


def _json_events(file: SourceFile, text: msgspec.Raw) -> list[tuple[Event, str | None]]:
    events = decode_json(file, text, list[ListedEvent])
    return [_event(each, {mark.qualifier_id: mark.value for mark in each.qualifier}) for each in events]


def _from_xml(file: SourceFile, info: Any) -> Content:
    parts = {name: _named(info.find("{*}" + name)) for name in ("competition", "tournamentCalendar", "venue")}
    contestants = [_named(team) for team in info.iter("{*}contestant")]
    about = convert(file, info, MatchInfo, **parts, contestant=contestants)
    live = None if info.getparent() is None else info.getparent().find("{*}liveData")
    if live is None:
        return Content(about, Details("Fixture"), [], list)
    details = child(file, live, "{*}matchDetails")
    scores = {each.tag.rpartition("}")[2]: dict(each.attrib) for each in details.iterfind("{*}scores/*")}
    return Content(
        about,
        convert(file, details, Details, scores=scores),
        [convert(file, each, Player) for each in live.iterfind("{*}lineUp/{*}player[@playerId]")],
        lambda: [
            _event(convert(file, each, ListedEvent), XmlQualifiers(file, each, "qualifierId"))
            for each in live.iterfind("{*}events/{*}event")
        ],
    )


def _event(each: ListedEvent, qualifiers: Mapping[int, str | None]) -> tuple[Event, str | None]:
    when = (each.period_id, 60 * each.time_min + each.time_sec)
    event = Event(each.event_id, each.type_id, *when, each.contestant_id, each.player_id, each.x, each.y, qualifiers)
    return event, each.player_name


def _named(element: Any) -> dict[str, Any] | None:
    if element is None:
        return None
    return {"name": (element.text or "").strip(), **element.attrib, "country": _named(element.find("{*}country"))}


PROVIDER = Provider("statsperform", recognise, group, read)
