"""Scoreboards and match summaries from ESPN's site."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from pm_pipeline.errors import FeedError, PlusMinusError
from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.providers.espn.layout import Fixture, Outline, Scoreboard, Summary
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.fetching.content import Unfit, check_whole
from pm_pipeline.fetching.downloader import Downloader, DownloadError, MissingError
from pm_pipeline.fetching.host import LATE_DETAILS, Host, each_in_turn, now, season_named
from pm_pipeline.files import discard

T = TypeVar("T")

HOST = Host(
    "espn",
    ("https://site.api.espn.com/apis/site/v2/sports/soccer",),
    "ESPN's address is unofficial, and may change or close. Its data is bound by ESPN's terms of use.",
    "Or save match summaries by hand, or with the soccerdata package.",
    pause_seconds=0.25,
)
BIG_FIVE = ("eng.1", "esp.1", "ita.1", "ger.1", "fra.1")
FIXTURES_KEEP = dt.timedelta(days=7)
PLAY_OFFS = dt.timedelta(days=45)  # after its last listed day, a calendar may still gain them
FURTHEST_AHEAD = dt.timedelta(days=365)
MOST_FAILURES = 5  # in a row, before the fault is taken to be the host's


def fetch(downloader: Downloader, leagues: Sequence[str], seasons: Sequence[str] = ()) -> Iterator[str]:
    """The current season, if none is named. It yields what the user should know."""
    if odd := [league for league in leagues if not re.fullmatch(r"\w+(\.\w+)+", league, re.ASCII)]:
        raise PlusMinusError(f"{odd[0]!r} is not one of ESPN's codes for a league, such as eng.1 or uefa.champions.")
    named = [season_named(season) for season in seasons]
    days: list[str | None] = [f"{season[:4]}{'1001' if '-' in season else '0701'}" for season in named]
    wanted = [(league.lower(), day) for league in leagues for day in days or [None]]
    yield from each_in_turn(wanted, lambda each: Following(downloader, each[0]).season(each[1]))


@dataclass
class Following:
    """Of one league."""

    downloader: Downloader
    league: str
    failures: int = 0

    def season(self, day: str | None) -> Iterator[str]:
        """That in which `day` lies, or today's. Any scoreboard has its season's calendar."""
        name = f"{self.league}/Calendar_{day or 'current'}.json"
        board = _read(self.downloader.folder / name, Scoreboard)
        is_final = (
            board and _spans(board) and _spans(board)[-1].last + PLAY_OFFS < self.downloader.fetched_at(name).date()
        )
        if not (day and board and is_final):
            board = self._get(f"scoreboard?dates={day or f'{now():%Y%m%d}'}", name, Scoreboard)
        year = board.leagues[0].season.year if board.leagues[0].season else 0
        names = {span: f"{self.league}/{year}/Schedule_{self.league}_{span.dates}.json" for span in _spans(board)}
        for path in (self.downloader.folder / self.league / str(year)).glob("Schedule_*.json") if names else ():
            if f"{self.league}/{year}/{path.name}" not in names.values():
                discard(path)  # its matches have moved to other days
        for span, name in names.items():
            listed = _read(self.downloader.folder / name, Scoreboard)
            if listed is None or _is_due(listed.fixtures, span, self.downloader.fetched_at(name)):
                yield from self._try(
                    f"scoreboard?dates={span.dates}{'&limit=500' * (span.first < span.last)}", name, Scoreboard
                )
                listed = _read(self.downloader.folder / name, Scoreboard)
            yield from self._summaries(listed.fixtures if listed else [])
        # The season before may have ended since the last fetch.
        if not day and (held := sorted((self.downloader.folder / self.league / str(year - 1)).glob("Schedule_*.json"))):
            yield from self.season(f"{held[len(held) // 2].stem.rpartition('_')[2]}15"[:8])

    def _summaries(self, fixtures: list[Fixture]) -> Iterator[str]:
        for fixture in (each for each in fixtures if each.is_finished and each.id.isalnum()):
            name = f"{self.league}/summaries/Summary_{fixture.id}.json"
            held = _read(self.downloader.folder / name, Summary)
            is_final = self.downloader.fetched_at(name).date() > fixture.day + LATE_DETAILS
            if not (held and held.header.competitions[0].is_finished and (is_final or _is_complete(held))):
                yield from self._try(f"summary?event={fixture.id}", name, Outline)

    def _try(self, remote: str, name: str, shape: type) -> Iterator[str]:
        try:
            self._get(remote, name, shape)
            self.failures = 0
        except DownloadError as error:
            self.failures += not isinstance(error, MissingError)
            if error.is_refusal or self.failures > MOST_FAILURES:
                raise
            yield f"{error.cause} It is left for the next fetch."

    def _get(self, remote: str, name: str, shape: type[T]) -> T:
        def check(draft: Path, _: object) -> None:
            check_whole(draft)
            if _read(draft, shape) is None:
                raise Unfit("the answer is not in the layout that we know, and ESPN may have changed it")

        return read_json(SourceFile(str(self.downloader.get(f"{self.league}/{remote}", name, check))), shape)


class Span(NamedTuple):
    """A day or a month. ESPN refuses other ranges."""

    first: dt.date
    last: dt.date

    @property
    def dates(self) -> str:
        return f"{self.first:%Y%m%d}" if self.first == self.last else f"{self.first:%Y%m}"


def _spans(board: Scoreboard) -> list[Span]:
    """A league's calendar has days, and a tournament's has stages."""
    spans = set()
    for entry in board.leagues[0].calendar:
        if isinstance(entry, str):
            spans.add(Span(day := dt.date.fromisoformat(entry[:10]), day))
            continue
        month = dt.date.fromisoformat(entry.start_date[:10]).replace(day=1)
        while month <= min(dt.date.fromisoformat(entry.end_date[:10]), now().date() + FURTHEST_AHEAD):
            following = (month + dt.timedelta(days=31)).replace(day=1)
            spans.add(Span(month, following - dt.timedelta(days=1)))
            month = following
    return sorted(spans)


def _is_due(fixtures: list[Fixture], span: Span, fetched_at: dt.datetime) -> bool:
    open_days = [each.day for each in fixtures if not each.is_finished and not each.is_put_off]
    is_amiss = not fixtures and span.first == span.last  # the calendar says that it has matches
    if fetched_at.date() > span.last + (PLAY_OFFS if is_amiss else LATE_DETAILS if open_days else dt.timedelta()):
        return False
    has_begun = min(open_days, default=span.first if is_amiss else dt.date.max) <= now().date()
    return has_begun or now() - fetched_at > FIXTURES_KEEP


def _is_complete(summary: Summary) -> bool:
    goals = sum(event.scoring_play and not event.shootout for event in summary.key_events)
    score = sum(each.score or 0 for each in summary.header.competitions[0].competitors)
    return any(roster.roster for roster in summary.rosters) and goals == score


def _read(path: Path, shape: type[T]) -> T | None:
    try:
        return read_json(SourceFile(str(path)), shape)
    except FeedError:
        return None
