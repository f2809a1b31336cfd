"""Collecting a feed that gives minutes as a match report does, and no seconds."""

from typing import Any, NamedTuple

import polars as pl

from pm_pipeline.feeds.parsing.builder import FeedBuilder
from pm_pipeline.feeds.parsing.minutes import place_on_clock
from pm_pipeline.feeds.schema import EVENTS, SHOTS, Feed
from pm_pipeline.table import INT

WHISTLE = "whistle"


class Minute(NamedTuple):
    minute: int  # from 1
    added: int = 0

    @classmethod
    def within(cls, minute: int, start: int, end: int) -> "Minute":
        """In the period between those two minutes, beyond which it is stoppage time."""
        return cls(min(max(minute, start + 1), end), max(minute - end, 0))


class ReportBuilder(FeedBuilder):
    def event_in(self, minute: Minute, kind: str, side: str | None, player_id: str | None) -> None:
        self._add("reported_events", type=kind, side=side, player_id=player_id, **minute._asdict())

    def shot_in(self, minute: Minute, **columns: Any) -> None:
        self._add("reported_shots", **minute._asdict(), **columns)

    def whistle_in(self, minute: Minute) -> None:
        """The end of a period, which otherwise ends with the last thing recorded."""
        self.event_in(minute, WHISTLE, None, None)

    def had_extra_time(self) -> None:
        self._add("extra_time")

    def build(self) -> Feed:
        built, extended = super().build(), [row["match_id"] for row in self.rows["extra_time"]]
        played = built.lineups.select("match_id").unique()
        periods, events, shots = place_on_clock(
            played.with_columns(has_extra_time=pl.col("match_id").is_in(extended)),
            *(
                pl.DataFrame(self.rows[f"reported_{table.name}"], {**table.schema, "minute": INT, "added": INT})
                for table in (EVENTS, SHOTS)
            ),
        )
        placed = {"periods": periods, "events": events.filter(pl.col("type") != WHISTLE), "shots": shots}
        return Feed.of(built.frames() | placed, built.notes)
