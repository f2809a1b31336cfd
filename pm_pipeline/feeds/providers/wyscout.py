"""Wyscout's open data set (Pappalardo et al., Scientific Data 6:236, 2019; CC BY 4.0)."""

import datetime as dt
import re
from collections import defaultdict
from statistics import median_low
from typing import Literal

from msgspec import Struct

from pm_pipeline.errors import BadValueError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder, Team
from pm_pipeline.feeds.parsing.competitions import kind_of
from pm_pipeline.feeds.parsing.documents import Goals, decode_json, read_records
from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, Provider, group_around, nearest
from pm_pipeline.feeds.providers.wyscout_events import Event, Substitution, add_events
from pm_pipeline.feeds.schema import SIDES, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells

COMPETITIONS = {
    364: "England Premier League",
    412: "France Ligue 1",
    426: "Germany Bundesliga",
    524: "Italy Serie A",
    795: "Spain La Liga",
    102: "European Championship",
    28: "World Cup",
}
ROLE_MARKS = {"matches": '"teamsData"', "events": '"eventSec"', "players": '"passportArea"', "teams": '"officialName"'}


class Named(Struct, rename="camel"):
    player_id: int
    red_cards: str | int = "0"  # the minute, not a count


class Formation(Struct):
    lineup: list[Named]
    bench: list[Named] | Literal["null"] | None = None
    substitutions: list[Substitution] | Literal["null"] | None = None


class TeamData(Struct, rename={"team_id": "teamId", "score_after_extra_time": "scoreET"}):
    side: Literal["home", "away"]
    team_id: int
    score: Goals
    score_after_extra_time: Goals = 0
    formation: Formation | None = None


class Match(Struct, rename="camel"):
    wy_id: int
    competition_id: int
    dateutc: dt.datetime
    status: str
    teams_data: dict[str, TeamData]
    duration: str = "Regular"
    season_id: int = 0

    def __post_init__(self) -> None:
        if sorted(team.side for team in self.teams_data.values()) != ["away", "home"]:
            raise ValueError("a match needs a home and an away side")


class Labels(Struct):
    name: str | None = None
    code2: str | None = None


class Player(Struct, rename="camel"):
    wy_id: int
    short_name: str
    first_name: str = ""
    last_name: str = ""
    birth_date: dt.date | None = None
    role: Labels | None = None
    passport_area: Labels | None = None


class Club(Struct, rename="camel"):
    wy_id: int
    name: str


class OfMatch(Struct, rename="camel"):
    match_id: int


def recognise(file: SourceFile, head: str) -> Label | None:
    role = next((role for role, mark in ROLE_MARKS.items() if mark in head), None)
    if role is None or not head.lstrip().startswith("["):
        return None
    return Label(role, re.sub(r"^(matches|events)| ?\(\d+\)$", "", file.location.stem.lower()))


def group(files: Labelled) -> Deliveries:
    """A competition's matches and events, with the players and teams that all competitions share."""
    shared = {role: [file for file, label in files if label.role == role] for role in ("players", "teams")}
    of_competitions = [(file, label) for file, label in files if label.role not in shared]
    for name, delivery in group_around("events")(of_competitions):
        anchor = next(iter(delivery.values()))[0]
        yield name, delivery | {role: [nearest(found, anchor)] for role, found in shared.items() if found}


def read(delivery: Delivery) -> Feed:
    anchor = (delivery.get("matches") or delivery["events"])[0]
    for role in ("matches", "players", "teams"):
        if role not in delivery:
            raise anchor.error(f"the Wyscout {role} file that goes with it is missing")
    feed, matches, clubs = FeedBuilder(), read_records(anchor, Match), read_records(delivery["teams"][0], Club)
    feed.notes += matches.notes + clubs.notes
    teams = {team.wy_id: _unescape(team.name) for team in clubs.sound}
    events: dict[int, list[Event]] = defaultdict(list)
    faults: dict[int, BadValueError] = {}
    files: dict[str, str] = {}
    for file in delivery.get("events", []):
        records, files = read_records(file, Event), dict.fromkeys(("events_file", "shots_file"), str(file))
        for event in records.sound:
            events[event.match_id].append(event)
        for text, error in records.unsound:
            try:
                faults.setdefault(decode_json(file, text, OfMatch).match_id, error)
            except BadValueError:
                feed.notes.append(f"{error}; it is left out")
    positions = _add_people(feed, delivery["players"][0])
    seasons = _seasons(matches.sound)
    for match in matches.sound:
        sides = {team.side: team for team in match.teams_data.values()}
        league = COMPETITIONS.get(match.competition_id, f"Wyscout competition {match.competition_id}")
        is_here = match.status == "Played" and match.wy_id in events
        home, away = (
            Team(
                team.team_id,
                teams.get(team.team_id, f"Team {team.team_id}"),
                (team.score if match.duration == "Regular" else team.score_after_extra_time) if is_here else None,
            )
            for team in (sides["home"], sides["away"])
        )
        season = seasons[match.competition_id, match.season_id]
        feed.match(match.wy_id, anchor, league, home, away, season=season, date=match.dateutc.date(), **files)
        if match.wy_id in faults:
            feed.reject(faults[match.wy_id])
        if is_here:
            _add_play(feed, list(sides.values()), events[match.wy_id], positions)
    return feed.build()


def _add_play(feed: FeedBuilder, teams: list[TeamData], events: list[Event], positions: dict[int, str | None]) -> None:
    substitutions: dict[str, list[Substitution]] = {side: [] for side in SIDES}
    red_card_minutes: dict[tuple[str, int], int] = {}
    for team in teams:
        formation = team.formation or Formation([])
        bench = formation.bench if isinstance(formation.bench, list) else []
        for is_starter, players in ((True, formation.lineup), (False, bench)):
            for named in players:
                feed.lineup(team.side, str(named.player_id), is_starter, positions.get(named.player_id))
                if re.fullmatch("[0-9]{1,9}", str(named.red_cards)) and int(named.red_cards):
                    red_card_minutes[team.side, named.player_id] = int(named.red_cards)
        if isinstance(formation.substitutions, list):
            substitutions[team.side] = formation.substitutions
    add_events(feed, events, {team.team_id: team.side for team in teams}, substitutions, red_card_minutes)


def _add_people(feed: FeedBuilder, file: SourceFile) -> dict[int, str | None]:
    positions = {}
    players = read_records(file, Player)
    feed.notes += players.notes
    for player in players.sound:
        positions[player.wy_id] = vocabulary.position((player.role and player.role.code2) or "")
        feed.person(
            str(player.wy_id),
            name=_unescape(player.short_name),
            full_name=_unescape(f"{player.first_name} {player.last_name}"),
            birth_date=player.birth_date,
            nationality=_unescape((player.passport_area and player.passport_area.name) or "") or None,
            position=positions[player.wy_id],
        )
    return positions


def _seasons(matches: list[Match]) -> dict[tuple[int, int], str]:
    """The files name no season. Leagues run from summer to summer, and tournaments lie within a year."""
    days = defaultdict(list)
    for match in matches:
        days[match.competition_id, match.season_id].append(match.dateutc.date())
    return {
        key: str(median_low(played).year)
        if kind_of(COMPETITIONS.get(key[0], "")) == "international"
        else cells.summer_to_summer_season(played)
        for key, played in days.items()
    }


def _unescape(name: str) -> str:
    """Names are escaped twice, so `\\u00e9` is still there after parsing."""
    plain = re.sub(r"\\u(?!d[89a-f])([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), name, flags=re.IGNORECASE)
    return " ".join(plain.replace("\u00ad", "").split())


PROVIDER = Provider("wyscout", recognise, group, read)
