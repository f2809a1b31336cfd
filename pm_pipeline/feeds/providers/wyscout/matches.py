"""Wyscout's match sheets and players, which its open data and its API share."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Mapping
from statistics import median_low
from typing import Literal

from msgspec import Struct

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder, Team
from pm_pipeline.feeds.parsing.competitions import kind_of
from pm_pipeline.feeds.parsing.documents import Goals
from pm_pipeline.feeds.providers.wyscout.events import Event, Substitution, add_events
from pm_pipeline.feeds.schema import SIDES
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

    @property
    def named(self) -> list[Named]:
        """The starters first."""
        formation = self.formation or Formation([])
        return formation.lineup + (formation.bench if isinstance(formation.bench, list) else [])


class Match(Struct, rename="camel"):
    wy_id: int
    competition_id: int
    dateutc: dt.datetime
    status: str
    teams_data: dict[str, TeamData]
    duration: str = "Regular"
    season_id: int = 0
    label: str = ""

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


def start_match(
    feed: FeedBuilder, file: SourceFile, match: Match, clubs: Mapping[int, str], has_events: bool, **columns: object
) -> bool:
    """True if it was played, and is not waiting for its events."""
    sides, is_here = {team.side: team for team in match.teams_data.values()}, match.status == "Played" and has_events
    home, away = (
        Team(
            team.team_id,
            unescape(clubs.get(team.team_id, f"Team {team.team_id}")),
            (team.score if match.duration == "Regular" else team.score_after_extra_time) if is_here else None,
        )
        for team in (sides["home"], sides["away"])
    )
    league = COMPETITIONS.get(match.competition_id, f"Wyscout competition {match.competition_id}")
    feed.match(match.wy_id, file, league, home, away, date=match.dateutc.date(), **columns)
    return is_here


def add_play(feed: FeedBuilder, match: Match, events: list[Event], positions: Mapping[int, str | None]) -> None:
    teams = list(match.teams_data.values())
    substitutions: dict[str, list[Substitution]] = {side: [] for side in SIDES}
    red_card_minutes: dict[tuple[str, int], int] = {}
    for team in teams:
        formation = team.formation or Formation([])
        for number, named in enumerate(team.named):
            feed.lineup(team.side, str(named.player_id), number < len(formation.lineup), positions.get(named.player_id))
            if re.fullmatch("[0-9]{1,9}", str(named.red_cards)) and int(named.red_cards):
                red_card_minutes[team.side, named.player_id] = int(named.red_cards)
        if isinstance(formation.substitutions, list):
            substitutions[team.side] = formation.substitutions
    add_events(feed, events, {team.team_id: team.side for team in teams}, substitutions, red_card_minutes)


def add_people(feed: FeedBuilder, players: list[Player]) -> dict[int, str | None]:
    """Returns their positions."""
    positions = {}
    for player in players:
        positions[player.wy_id] = vocabulary.position((player.role and player.role.code2) or "")
        feed.person(
            str(player.wy_id),
            name=unescape(player.short_name),
            full_name=unescape(f"{player.first_name} {player.last_name}"),
            birth_date=player.birth_date,
            nationality=unescape((player.passport_area and player.passport_area.name) or "") or None,
            position=positions[player.wy_id],
        )
    return positions


def seasons_of(matches: list[Match]) -> dict[tuple[int, int], str]:
    """By competition and season id. The files name no season, so its dates must."""
    days = defaultdict(list)
    for match in matches:
        days[match.competition_id, match.season_id].append(match.dateutc.date())

    def season(competition: int, played: list[dt.date]) -> str:
        first, last = min(played), max(played)
        is_spring_to_autumn = (
            first.year == last.year and first.month < 6 and last.month > 8 and competition not in COMPETITIONS
        )
        is_year = is_spring_to_autumn or kind_of(COMPETITIONS.get(competition, "")) == "international"
        return str(median_low(played).year) if is_year else cells.summer_to_summer_season(played)

    return {key: season(key[0], played) for key, played in days.items()}


def unescape(name: str) -> str:
    """Names are escaped twice, so `\\u00e9` is still there after parsing."""
    plain = re.sub(r"\\u(?!d[89a-f])([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), name, flags=re.IGNORECASE)
    return " ".join(plain.replace("\u00ad", "").split())
