"""Collecting a feed row by row, for readers that walk through events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, NamedTuple

from pm_pipeline.errors import BadValueError
from pm_pipeline.feeds.parsing.competitions import is_on_neutral_ground, kind_of
from pm_pipeline.feeds.positions import position_from_actions
from pm_pipeline.feeds.schema import LEAGUES, MATCH_TABLES, NO_XG, PROFILES, REJECTED, SIDES, TOUCHES_KEPT, Feed
from pm_pipeline.feeds.source import SourceFile

Row = dict[str, Any]


class Team(NamedTuple):
    id: int | str
    name: str
    goals: int | None  # None while the match is waiting


class Touch(NamedTuple):
    period: int
    second: float
    side: str
    player_id: str
    place: tuple[float, float] | None = None  # x and y, as for a shot; in open play, and if the feed has no roles


class FeedBuilder:
    """Rows are added to the match that was started last."""

    def __init__(self) -> None:
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.notes: list[str] = []
        self.match_id = ""

    def match(self, match_id: object, file: SourceFile, league: str, home: Team, away: Team, **columns: Any) -> None:
        """Start a match. `columns` has its `season` and `date`, and may overrule what the league implies."""
        self.match_id = str(match_id)
        row = {"kind": kind_of(league), "is_neutral": is_on_neutral_ground(league), "is_simulated": False}
        for side, team in zip(SIDES, (home, away), strict=True):
            columns |= {f"{side}_team_id": str(team.id), f"{side}_team": team.name, f"{side}_goals": team.goals}
        self._add("listed_matches", league=league, source_file=str(file), **row | columns)

    def reject(self, error: BadValueError) -> None:
        self._add("findings", outcome=REJECTED, source_file=error.file, reason=error.cause)

    def doubt_shots(self, file: SourceFile, reason: str) -> None:
        self._add("findings", outcome=NO_XG, source_file=str(file), reason=reason)

    @contextmanager
    def rejecting(self) -> Iterator[None]:
        """A bad value within the block costs the match, and no more."""
        try:
            yield
        except BadValueError as error:
            self.reject(error)

    def touches(self, touches: Iterable[Touch]) -> None:
        """From every action, in order of time. They also refine the positions of the match's line-up."""
        by_player = defaultdict(list)
        for touch in touches:
            by_player[touch.side, touch.player_id].append(touch)
        for theirs in by_player.values():
            for period, second, side, player_id, _ in theirs[:TOUCHES_KEPT] + theirs[TOUCHES_KEPT:][-TOUCHES_KEPT:]:
                self._add("touches", period=period, second=second, side=side, player_id=player_id)
        for row in takewhile(lambda row: row["match_id"] == self.match_id, reversed(self.rows["lineups"])):
            places = [touch.place for touch in by_player[row["side"], row["player_id"]] if touch.place]
            row["position"] = position_from_actions(row["position"], places)

    def period(self, period: int, seconds: float) -> None:
        self._add("periods", period=period, seconds=seconds)

    def lineup(self, side: str, player_id: str, is_starter: bool, position: str | None = None) -> None:
        self._add("lineups", side=side, player_id=player_id, is_starter=is_starter, position=position)

    def event(self, kind: str, period: int, second: float, side: str, player_id: str | None) -> None:
        self._add("events", type=kind, period=period, second=second, side=side, player_id=player_id)

    def shot(self, **columns: Any) -> None:
        self._add("shots", **columns)

    def person(self, player_id: str, **columns: Any) -> None:
        self.rows["people"].append({"player_id": player_id, **columns})

    def profile(self, player_id: str, **columns: Any) -> None:
        self.rows["profiles"].append({"player_id": player_id, **columns})

    def league(self, league: str, country: str, tier: int) -> None:
        self.rows["leagues"].append({"league": league, "country": country, "tier": tier})

    def build(self) -> Feed:
        tables = (*MATCH_TABLES, PROFILES, LEAGUES)
        return Feed.of({table.name: table.from_rows(self.rows[table.name]) for table in tables}, self.notes)

    def _add(self, table: str, **columns: Any) -> None:
        self.rows[table].append({"match_id": self.match_id, **columns})
