"""The fields that are read from ESPN's match summaries and scoreboards."""

import datetime as dt
import re
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from pm_pipeline.feeds.parsing.documents import Goals

Side = Literal["home", "away"]
Day = Annotated[str, Meta(pattern=r"^\d{4}-(0[1-9]|1[012])-(0[1-9]|[12]\d|3[01])")]  # and a time without seconds


class Named(Struct, rename="camel", gc=False):
    id: str = ""
    display_name: str = ""


class Competitor(Struct, rename="camel"):
    home_away: Side
    team: Named
    score: Goals | None = None  # "0" before kick-off


class State(Struct):
    completed: bool
    name: str = ""


class Status(Struct):
    type: State


class Fixture(Struct, rename="camel"):
    id: str
    date: Day
    competitors: list[Competitor]
    status: Status
    neutral_site: bool = False
    is_final: bool = False

    def __post_init__(self) -> None:
        if sorted(each.home_away for each in self.competitors) != ["away", "home"] or not self.day:
            raise ValueError("a match needs a home and an away side")

    @property
    def day(self) -> dt.date:
        return dt.date.fromisoformat(self.date[:10])

    @property
    def is_finished(self) -> bool:
        return self.status.type.completed

    @property
    def is_put_off(self) -> bool:
        """It will not be finished on its day."""
        return bool(re.search("POSTPONED|CANCEL|ABANDONED|SUSPENDED", self.status.type.name))


class Season(Struct, rename="camel"):
    year: Annotated[int, Meta(ge=1850, le=2100)]
    name: str = ""
    display_name: str = ""

    @property
    def spans_two_years(self) -> bool | None:
        found = re.search(r"(?<!\d)\d{4}(\s*[-/]\s*\d\d)?", f"{self.name} {self.display_name}")
        return bool(found[1]) if found else None


class Stage(Struct, rename="camel"):
    start_date: Day
    end_date: Day


class League(Struct, rename="camel"):
    name: str
    slug: str = ""
    is_tournament: bool = False
    season: Season | None = None
    calendar: list[Day | Stage] = []  # a league's match days, or a tournament's stages


class Listed(Struct):
    season: Season
    competitions: Annotated[list[Fixture], Meta(min_length=1)]


class Scoreboard(Struct):
    leagues: Annotated[list[League], Meta(min_length=1)]
    events: list[Raw] = []

    @property
    def listed(self) -> list[Listed]:
        """Without any that cannot be read, such as a tie whose clubs are not known yet."""
        found = []
        for text in self.events:
            with suppress(msgspec.ValidationError):
                found.append(msgspec.json.decode(text, type=Listed, strict=False))
        return found

    @property
    def fixtures(self) -> list[Fixture]:
        return [each.competitions[0] for each in self.listed]


class Header(Listed):
    league: League


class Outline(Struct):
    """Of a summary."""

    header: Header


class Position(Struct, gc=False):
    name: str = ""
    abbreviation: str = ""


class Entry(Struct):
    athlete: Named
    starter: bool = False
    position: Position | None = None


class Roster(Struct, rename="camel"):
    home_away: Side
    roster: list[Entry] = []
    formation: str = ""


class Clock(Struct, rename="camel", gc=False):
    display_value: str = ""


class Period(Struct, gc=False):
    number: int


class Participant(Struct):
    athlete: Named | None = None


class KeyEvent(Struct, rename="camel"):
    type: Named
    clock: Clock
    period: Period | None = None
    team: Named | None = None
    participants: list[Participant] = []
    scoring_play: bool = False
    shootout: bool = False


class Play(Struct, rename="camel"):
    period: Period | None = None
    team: Named | None = None
    participants: list[Participant] = []
    field_position_x: float = 0
    field_position_y: float = 0


class Comment(Struct):
    text: str = ""
    time: Clock | None = None
    play: Play | None = None

    @property
    def period(self) -> Period | None:
        return self.play.period if self.play else None


class Statistic(Struct, rename="camel", gc=False):
    name: str = ""
    display_value: str = ""


class TeamTotals(Struct):
    team: Named
    statistics: list[Statistic] = []


class Boxscore(Struct):
    teams: list[TeamTotals] = []


class Summary(Outline, rename="camel"):
    rosters: list[Roster] = []
    key_events: list[KeyEvent] = []
    commentary: list[Comment] = []
    boxscore: Boxscore | None = None
