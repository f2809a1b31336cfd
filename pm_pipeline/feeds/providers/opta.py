"""Opta's F24 event file, with the F7 match file for names."""

import datetime as dt
import re
from typing import Any

from pm_pipeline.feeds import cells, vocabulary
from pm_pipeline.feeds.builder import FeedBuilder, Team
from pm_pipeline.feeds.documents import XmlQualifiers, child, read_xml
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_around
from pm_pipeline.feeds.providers.opta_events import Event, add_play
from pm_pipeline.feeds.schema import SIDES, Feed
from pm_pipeline.feeds.source import SourceFile


def recognise(file: SourceFile, head: str) -> Label | None:
    if "<Games" in head and (game := re.search(r"""<Game\b[^>]*?\sid=["'](\w+)""", head)):
        return Label("events", game[1])
    if document := re.search(r"""<SoccerDocument\b[^>]*?\suID=["']f(\w+)""", head):
        return Label("summary", document[1])
    return None


def read(delivery: Delivery) -> Feed:
    feed = FeedBuilder()
    summary = child(read_xml(delivery["summary"][0]), "SoccerDocument") if "summary" in delivery else None
    if "events" in delivery:
        for game in read_xml(delivery["events"][0]).iter("Game"):
            _add_game(feed, game, delivery["events"][0], summary)
    else:
        _add_waiting(feed, summary, delivery["summary"][0])
    for player in [] if summary is None else summary.iter("Player"):
        full_name = " ".join(filter(None, (player.findtext(f"PersonName/{part}") for part in ("First", "Last"))))
        feed.person(
            player.attrib["uID"].removeprefix("p"),
            name=player.findtext("PersonName/Known") or full_name,
            full_name=full_name,
            position=vocabulary.position(player.get("Position", "")),
        )
    return feed.build()


def _add_game(feed: FeedBuilder, game: Any, file: SourceFile, summary: Any) -> None:
    listed = game.attrib
    scores = {} if summary is None else {t.get("Side", "").lower(): t.get("Score") for t in summary.iter("TeamData")}
    teams = []
    for side in SIDES:
        score = listed.get(f"{side}_score") or scores.get(side)
        teams.append(Team(listed[f"{side}_team_id"], listed[f"{side}_team_name"], int(score) if score else None))
    season, date = _season(listed["season_name"]), dt.date.fromisoformat(listed["game_date"][:10])
    feed.match(listed["id"], file, listed["competition_name"], teams[0], teams[1], season=season, date=date)
    events = [
        Event(
            int(event["event_id"]),
            int(event["type_id"]),
            int(event["period_id"]),
            60 * int(event["min"]) + int(event["sec"]),
            event.get("team_id", ""),
            event.get("player_id"),
            float(event.get("x", 0)),
            float(event.get("y", 0)),
            XmlQualifiers(element, "qualifier_id"),
        )
        for element, event in ((each, dict(each.items())) for each in game.iter("Event"))
    ]
    add_play(feed, events, {str(team.id): side for side, team in zip(SIDES, teams, strict=True)})


def _add_waiting(feed: FeedBuilder, summary: Any, file: SourceFile) -> None:
    names = {team.get("uID"): team.findtext("Name") for team in summary.iter("Team")}
    refs = {team.attrib["Side"].lower(): team.attrib["TeamRef"] for team in summary.iter("TeamData")}
    home, away = (Team(refs[side].removeprefix("t"), names[refs[side]], None) for side in SIDES)
    feed.match(
        summary.attrib["uID"].removeprefix("f"),
        file,
        child(summary, "Competition/Name").text,
        home,
        away,
        season=_season(child(summary, "Competition/Stat[@Type='season_name']").text),
    )


def _season(name: str) -> str:
    return cells.season(name.removeprefix("Season").strip())


PROVIDER = Provider("opta", recognise, group_around("events"), read)
