"""Opta's F24 event file, with the F7 match file for names."""

import re
from typing import Any

from msgspec import Struct

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder, Team
from pm_pipeline.feeds.parsing.documents import Whole, XmlQualifiers, child, convert, parsed, read_xml
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_around
from pm_pipeline.feeds.providers.opta_events import Event, add_play
from pm_pipeline.feeds.schema import SIDES, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import parse_date


class Game(Struct):
    id: str
    competition_name: str
    season_name: str
    game_date: str
    home_team_id: str
    home_team_name: str
    away_team_id: str
    away_team_name: str
    home_score: str = ""
    away_score: str = ""


class XmlEvent(Struct, gc=False):
    event_id: int
    type_id: int
    period_id: int
    min: Whole
    sec: Whole
    team_id: str = ""
    player_id: str | None = None
    x: float = 0
    y: float = 0


def recognise(file: SourceFile, head: str) -> Label | None:
    if "<Games" in head and (game := re.search(r"""<Game\b[^>]*?\sid=["']([^"']+)""", head)):
        return Label("events", game[1])
    if document := re.search(r"""<SoccerDocument\b[^>]*?\suID=["']f([^"']+)""", head):
        return Label("summary", document[1])
    return None


def read(delivery: Delivery) -> Feed:
    feed, summary = FeedBuilder(), None
    for file in delivery.get("summary", [])[:1]:
        summary = child(file, read_xml(file), "SoccerDocument")
        _add_people(feed, summary)
        if "events" not in delivery:
            _add_waiting(feed, summary, file)
    for file in delivery.get("events", []):
        for game in read_xml(file).iter("Game"):
            _add_game(feed, game, file, summary)
    return feed.build()


def _add_people(feed: FeedBuilder, summary: Any) -> None:
    for player in summary.iterfind(".//Player[@uID]"):
        full_name = " ".join(filter(None, (player.findtext(f"PersonName/{part}") for part in ("First", "Last"))))
        feed.person(
            player.get("uID").removeprefix("p"),
            name=player.findtext("PersonName/Known") or full_name,
            full_name=full_name,
            position=vocabulary.position(player.get("Position", "")),
        )


def _add_game(feed: FeedBuilder, element: Any, file: SourceFile, summary: Any) -> None:
    game = convert(file, element, Game)
    scores = {} if summary is None else {t.get("Side", "").lower(): t.get("Score") for t in summary.iter("TeamData")}
    teams = []
    for side in SIDES:
        score = getattr(game, f"{side}_score") or scores.get(side)
        goals = parsed(file, cells.goals, score) if score else None
        teams.append(Team(getattr(game, f"{side}_team_id"), getattr(game, f"{side}_team_name"), goals))
    season, date = parsed(file, _season, game.season_name), parsed(file, parse_date, game.game_date)
    feed.match(game.id, file, game.competition_name, teams[0], teams[1], season=season, date=date)
    with feed.rejecting():
        events = [
            Event(
                event.event_id,
                event.type_id,
                event.period_id,
                60 * event.min + event.sec,
                event.team_id,
                event.player_id,
                event.x,
                event.y,
                XmlQualifiers(file, each, "qualifier_id"),
            )
            for each in element.iter("Event")
            for event in [convert(file, each, XmlEvent)]
        ]
        add_play(feed, events, {str(team.id): side for side, team in zip(SIDES, teams, strict=True)})


def _add_waiting(feed: FeedBuilder, summary: Any, file: SourceFile) -> None:
    names = {team.get("uID"): team.findtext("Name") for team in summary.iter("Team")}
    refs = (child(file, summary, f".//TeamData[@Side='{side.title()}']").get("TeamRef", "") for side in SIDES)
    home, away = (Team(ref.removeprefix("t"), names.get(ref) or ref, None) for ref in refs)
    feed.match(
        summary.get("uID", "").removeprefix("f"),
        file,
        child(file, summary, "Competition/Name").text or "",
        home,
        away,
        season=parsed(file, _season, child(file, summary, "Competition/Stat[@Type='season_name']").text or ""),
    )


def _season(name: str) -> str:
    return cells.season(name.removeprefix("Season").strip())


PROVIDER = Provider("opta", recognise, group_around("events"), read)
