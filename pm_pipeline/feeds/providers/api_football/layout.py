"""The fields that are read from API-Football's answers."""

import datetime as dt
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct

from pm_pipeline.feeds.parsing.documents import Goals, Whole
from pm_pipeline.feeds.schema import MAX_STOPPAGE_MINUTES

T = TypeVar("T")
CANCELLED, AWARDED = "CANC", ("AWD", "WO")
Added = Annotated[int, Meta(ge=0, le=MAX_STOPPAGE_MINUTES)]


class Paging(Struct):
    total: int = 1


class Answer(Struct, Generic[T]):
    response: list[T]
    get: str = ""
    errors: dict[str, Any] | list[Any] = []
    paging: Paging | None = None


class Named(Struct, gc=False):
    id: int | None = None
    name: str | None = None


class Status(Struct):
    short: str
    extra: Whole | None = None


class Fixture(Struct):
    id: int
    date: dt.datetime  # in whichever time zone was asked for
    status: Status


class League(Struct):
    id: int
    name: str
    season: Annotated[int, Meta(ge=1850, le=2100)]
    country: str = "World"
    round: str | None = None


class Pair(Struct, Generic[T]):
    home: T
    away: T


class Listed(Struct):
    fixture: Fixture
    league: League
    teams: Pair[Named]
    goals: Pair[Goals | None]
    lineups: list[Any] | None = None  # only where matches were asked for by id

    @property
    def day(self) -> dt.date:
        date = self.fixture.date
        return (date.astimezone(dt.UTC) if date.tzinfo else date).date()

    @property
    def is_finished(self) -> bool:
        return self.fixture.status.short in ("FT", "AET", "PEN")

    @property
    def is_settled(self) -> bool:
        return self.is_finished or self.fixture.status.short in (CANCELLED, *AWARDED)


class Placed(Named):
    pos: str | None = None
    grid: str | None = None  # row and column, from the keeper's 1:1


class Entry(Struct, Generic[T]):
    player: T


class Lineup(Struct, rename={"starters": "startXI"}):
    team: Named
    starters: list[Entry[Placed]] | None = None
    substitutes: list[Entry[Placed]] | None = None


class Time(Struct, gc=False):
    elapsed: Annotated[int, Meta(le=200)] | None = None
    extra: Added | None = None


class Event(Struct):
    time: Time
    team: Named
    player: Named
    type: str
    assist: Named | None = None
    detail: str | None = None
    comments: str | None = None


class Squad(Struct):
    players: list[Entry[Named]] = []


class Score(Struct):
    extratime: Pair[int | None] | None = None


class Play(Struct):
    lineups: list[Lineup] = []
    events: list[Event] = []
    players: list[Squad] = []
    score: Score | None = None


class Birth(Struct):
    date: dt.date | None = None


class Person(Struct):
    id: int
    name: str | None = None
    firstname: str | None = None
    lastname: str | None = None
    birth: Birth | None = None
    nationality: str | None = None
