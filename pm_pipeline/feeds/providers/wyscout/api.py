"""Version 3 of Wyscout's API: a match's events, with the match itself in the same file or in one of its own."""

import re
from typing import Annotated, Any

from msgspec import Meta, Struct

from pm_pipeline.errors import BadValueError, StrayFileError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder
from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, group_by_key
from pm_pipeline.feeds.providers.wyscout import events as codes
from pm_pipeline.feeds.providers.wyscout.events import Event, Point, Tag
from pm_pipeline.feeds.providers.wyscout.matches import (
    Club,
    Match,
    Player,
    add_people,
    add_play,
    seasons_of,
    start_match,
)
from pm_pipeline.feeds.schema import PERIOD_START_MINUTE, Feed
from pm_pipeline.feeds.source import SourceFile

ROLES = ("api_events", "api_match")
# Each primary type as the open data's event and sub-event, which is all that the rest of the reader knows.
OPEN_DATA_CODES = {
    "pass": (codes.PASS, 85),
    "duel": (1, 13),
    "acceleration": (7, 70),
    "shot": (10, 100),
    "corner": (codes.SET_PIECE, 30),
    "free_kick": (codes.SET_PIECE, 31),
    "goal_kick": (codes.SET_PIECE, 34),
    "penalty": (codes.SET_PIECE, 35),
    "throw_in": (codes.SET_PIECE, 36),
    "infraction": (codes.FOUL, 20),
    "goalkeeper_exit": (codes.KEEPER_OUT, 40),
    "game_interruption": (codes.INTERRUPTION, 50),
    "offside": (codes.OFFSIDE, 0),
    "shot_against": (codes.SAVE, 91),
}
TOUCH, DIRECT_FREE_KICK = (7, 72), 33
# An allow-list of secondary types: `opportunity` and `key_pass` follow the outcome.
FINER_PASSES = {
    "free_kick_cross": 32,
    "cross": 80,
    "through_pass": 86,
    "smart_pass": 86,
    "head_pass": 82,
    "long_pass": 83,
}


class Kind(Struct, gc=False):
    primary: str
    secondary: tuple[str, ...] = ()


class Named(Struct, gc=False):
    id: int = 0
    name: str | None = None
    position: str | None = None


class Shot(Struct, rename="camel", gc=False):
    is_goal: bool
    body_part: str | None = None
    xg: float | None = None


class Infraction(Struct, rename="camel", gc=False):
    red_card: bool = False


class Possession(Struct, gc=False):
    types: tuple[str, ...] = ()


class Action(Struct, rename="camel", gc=False):
    match_id: int
    match_period: str
    match_timestamp: Annotated[str, Meta(pattern=r"^\d\d:\d\d:\d\d(\.\d+)?$")]  # the second half begins at 00:45:00
    type: Kind
    team: Named | None = None
    player: Named | None = None
    location: Point | None = None
    shot: Shot | None = None
    infraction: Infraction | None = None
    possession: Possession | None = None


class OfMatch(Struct, rename="camel", gc=False):
    match_id: int


class Outline(Struct):
    events: list[OfMatch] = []
    match: Match | None = None


class ClubEntry(Struct):
    team: Club


class PlayerEntry(Struct):
    player: Player


class Document(Struct):
    events: list[Action] = []
    teams: dict[str, ClubEntry] | list[Any] = []
    players: dict[str, list[PlayerEntry]] | list[Any] = []


def recognise(file: SourceFile, head: str) -> Label | None:
    """The key is the match's id, and then its season if the file has the match."""
    has_sheet = '"teamsData"' in head and '"wyId"' in head
    if not re.match(r"\s*\{", head) or not (has_sheet or '"matchTimestamp"' in head):
        return None
    outline = read_json(file, Outline)
    if not outline.match and outline.events:
        return Label("api_events", str(outline.events[0].match_id))
    match, role = outline.match or read_json(file, Match), "api_events" if outline.match else "api_match"
    return Label(role, f"{match.wy_id} competition {match.competition_id} season {match.season_id}")


def group(files: Labelled) -> Deliveries:
    """By season, which only its matches' dates can name."""
    seasons = dict(label.key.split(" ", 1) for _, label in files if " " in label.key)
    return group_by_key(
        [(file, Label(label.role, seasons.get(label.key.split()[0], str(file)))) for file, label in files]
    )


def read(delivery: Delivery) -> Feed:
    feed, with_events = FeedBuilder(), dict[int, SourceFile]()
    sheets = {(match := read_json(file, Match)).wy_id: (match, file) for file in delivery.get("api_match", [])}
    for file in delivery.get("api_events", []):
        outline = read_json(file, Outline)
        if outline.match:
            sheets[outline.match.wy_id] = outline.match, file
        with_events |= {each.match_id: file for each in outline.events[:1]}
    if not sheets:
        raise StrayFileError(f"{file}: has no line-ups: ask Wyscout for it with fetch=match,teams,players")
    seasons = seasons_of([match for match, _ in sheets.values()])
    for match, file in sheets.values():
        _add_match(feed, match, file, with_events.get(match.wy_id), seasons[match.competition_id, match.season_id])
    return feed.build()


def _add_match(feed: FeedBuilder, match: Match, file: SourceFile, events_file: SourceFile | None, season: str) -> None:
    try:
        document, fault = read_json(events_file, Document) if events_file else Document(), None
    except BadValueError as error:
        document, fault = Document(), error
    clubs = _clubs_in_label(match) | {
        each.team.id: each.team.name for each in document.events if each.team and each.team.name
    }
    if isinstance(document.teams, dict):
        clubs |= {each.team.wy_id: each.team.name for each in document.teams.values()}
    files = dict.fromkeys(("events_file", "shots_file"), str(events_file or file))
    if not start_match(feed, file, match, clubs, events_file is not None, season=season, **files):
        return
    if fault:
        feed.reject(fault)
        return
    squads = document.players.values() if isinstance(document.players, dict) else []
    positions = add_people(feed, [each.player for squad in squads for each in squad])
    actors = {each.player.id: each.player for each in reversed(document.events) if each.player and each.player.id}
    for actor in actors.values():
        if actor.id not in positions:
            feed.person(str(actor.id), name=actor.name)
        code = re.sub(r"(?<=M)F|\d", "", actor.position or "")  # LCMF3 is LCM
        positions[actor.id] = ("W" if code in ("LAM", "RAM") else vocabulary.position(code)) or positions.get(actor.id)
    teams = {named.player_id: team.team_id for team in match.teams_data.values() for named in team.named}
    add_play(feed, match, [_as_open_data(each, teams) for each in document.events], positions)


def _clubs_in_label(match: Match) -> dict[int, str]:
    names = dict(zip(("home", "away"), match.label.rsplit(", ", 1)[0].split(" - "), strict=False))
    return {team.team_id: names[team.side] for team in match.teams_data.values() if len(names) == 2}


def _as_open_data(action: Action, teams: dict[int, int]) -> Event:
    """`teams` is by player, and says whose an own goal is."""
    kind, shot, player = action.type, action.shot, action.player.id if action.player else 0
    event, sub_event = OPEN_DATA_CODES.get(kind.primary, TOUCH)
    if shot and kind.primary != "penalty":
        sub_event = DIRECT_FREE_KICK if kind.primary == "free_kick" else sub_event if kind.primary == "corner" else 100
    elif kind.primary in ("pass", "free_kick"):
        sub_event = next((code for name, code in FINER_PASSES.items() if name in kind.secondary), sub_event)
    tags = {
        codes.GOAL: shot.is_goal if shot else "goal" in kind.secondary,
        codes.OWN_GOAL: kind.primary == "own_goal",
        codes.HEAD_OR_BODY: shot and shot.body_part == "head_or_other",
        codes.RED: action.infraction and action.infraction.red_card,
        codes.COUNTER: action.possession and "counterattack" in action.possession.types,
    }
    period = {"1E": "E1", "2E": "E2"}.get(action.match_period, action.match_period)
    hours, minutes, seconds = map(float, action.match_timestamp.split(":"))
    return Event(
        action.match_id,
        teams.get(player, action.team.id if action.team else 0),
        player,
        period,
        60 * (60 * hours + minutes - PERIOD_START_MINUTE[codes.PERIODS.get(period, 1)]) + seconds,
        event,
        sub_event,
        tuple(Tag(tag) for tag, has_it in tags.items() if has_it),
        (action.location,) if action.location else (),
        shot.xg if shot else None,
    )
