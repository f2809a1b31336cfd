"""Wyscout's open data set (Pappalardo et al., Scientific Data 6:236, 2019; CC BY 4.0)."""

import re
from collections import defaultdict

from msgspec import Struct

from pm_pipeline.errors import BadValueError
from pm_pipeline.feeds.parsing.builder import FeedBuilder
from pm_pipeline.feeds.parsing.documents import decode_json, read_records
from pm_pipeline.feeds.provider import Deliveries, Delivery, Label, Labelled, group_around, nearest
from pm_pipeline.feeds.providers.wyscout.events import Event
from pm_pipeline.feeds.providers.wyscout.matches import (
    Club,
    Match,
    Player,
    add_people,
    add_play,
    seasons_of,
    start_match,
)
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile

ROLE_MARKS = {"matches": '"teamsData"', "events": '"eventSec"', "players": '"passportArea"', "teams": '"officialName"'}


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
    teams = {team.wy_id: team.name for team in clubs.sound}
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
    players = read_records(delivery["players"][0], Player)
    feed.notes += players.notes
    positions, seasons = add_people(feed, players.sound), seasons_of(matches.sound)
    for match in matches.sound:
        season = seasons[match.competition_id, match.season_id]
        is_here = start_match(feed, anchor, match, teams, match.wy_id in events, season=season, **files)
        if match.wy_id in faults:
            feed.reject(faults[match.wy_id])
        if is_here:
            add_play(feed, match, events[match.wy_id], positions)
    return feed.build()
