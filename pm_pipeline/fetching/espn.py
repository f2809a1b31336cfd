"""Scoreboards and match summaries from ESPN's site."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from pm_pipeline.errors import FeedError, PlusMinusError
from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.providers.espn.layout import Fixture, Outline, Scoreboard, Summary
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.fetching.content import Unfit, check_whole
from pm_pipeline.fetching.downloader import Downloader, DownloadError
from pm_pipeline.fetching.host import LATE_DETAILS, Host, now, season_named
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
MOST_FAILURES = 5  # of single summaries, before the fault is taken to be the host's


def fetch(downloader: Downloader, leagues: Sequence[str], seasons: Sequence[str] = ()) -> Iterator[str]:
    """The current season, if none is named. It yields what the user should know."""
    if odd := [league for league in leagues if not re.fullmatch(r"\w+(\.\w+)+", league, re.ASCII)]:
        raise PlusMinusError(f"{odd[0]!r} is not one of ESPN's codes for a league, such as eng.1 or uefa.champions.")
    named = [season_named(season) for season in seasons]
    days: list[str | None] = [f"{season[:4]}{'1001' if '-' in season else '0701'}" for season in named]
    for league in map(str.lower, leagues):
        for day in days or [None]:
            yield from _summaries(downloader, league, _fixtures(downloader, league, day))


def _fixtures(downloader: Downloader, league: str, day: str | None) -> list[Fixture]:
    """Of the season in which `day` lies. Any scoreboard has its season's calendar."""
    name = f"{league}/Calendar_{day or 'current'}.json"
    board = _read(downloader.folder / name, Scoreboard)
    if not (day and board and all(last < downloader.fetched_at(name).date() for _, last in _spans(board))):
        board = _get(downloader, f"{league}/scoreboard?dates={day or f'{now():%Y%m%d}'}", name, Scoreboard)
    year = board.leagues[0].season.year if board.leagues[0].season else "season"
    fixtures, kept = [each.competitions[0] for each in board.events], set()
    for first, last in _spans(board):
        dates = f"{first:%Y%m%d}" if first == last else f"{first:%Y%m%d}-{last:%Y%m%d}"
        name = f"{league}/{year}/Schedule_{league}_{dates}.json"
        listed = _read(downloader.folder / name, Scoreboard)
        if listed is None or _is_due(listed, first, last, downloader.fetched_at(name)):
            listed = _get(
                downloader, f"{league}/scoreboard?dates={dates}{'&limit=1000' * (first < last)}", name, Scoreboard
            )
        fixtures += [each.competitions[0] for each in listed.events]
        kept.add(downloader.folder / name)
    for path in set((downloader.folder / league / str(year)).glob("Schedule_*.json")) - kept if kept else ():
        discard(path)  # its matches have moved to other days
    return fixtures


def _spans(board: Scoreboard) -> list[tuple[dt.date, dt.date]]:
    """A league's calendar has days, and a tournament's has stages."""
    texts = (
        (each, each) if isinstance(each, str) else (each.start_date, each.end_date)
        for each in board.leagues[0].calendar
    )
    return sorted({(dt.date.fromisoformat(first[:10]), dt.date.fromisoformat(last[:10])) for first, last in texts})


def _is_due(board: Scoreboard, first: dt.date, last: dt.date, fetched_at: dt.datetime) -> bool:
    fixtures = [each.competitions[0] for each in board.events]
    open_days = [each.day for each in fixtures if not each.is_finished and not each.is_put_off]
    if fetched_at.date() > last + (LATE_DETAILS if open_days else dt.timedelta()):
        return False
    has_begun = min(open_days, default=first if not fixtures else dt.date.max) <= now().date()
    return has_begun or now() - fetched_at > FIXTURES_KEEP


def _summaries(downloader: Downloader, league: str, fixtures: list[Fixture]) -> Iterator[str]:
    failures = 0
    for fixture in {each.id: each for each in fixtures if each.is_finished and each.id.isalnum()}.values():
        name = f"{league}/summaries/Summary_{fixture.id}.json"
        held = _read(downloader.folder / name, Summary)
        is_final = downloader.fetched_at(name).date() > fixture.day + LATE_DETAILS
        if held and held.header.competitions[0].is_finished and (is_final or _is_complete(held)):
            continue
        try:
            _get(downloader, f"{league}/summary?event={fixture.id}", name, Outline)
        except DownloadError as error:
            failures += 1
            if error.is_refusal or failures > MOST_FAILURES:
                raise
            yield f"{error.cause} That match stays waiting."


def _is_complete(summary: Summary) -> bool:
    goals = sum(event.scoring_play and not event.shootout for event in summary.key_events)
    score = sum(each.score or 0 for each in summary.header.competitions[0].competitors)
    return any(roster.roster for roster in summary.rosters) and goals == score


def _get(downloader: Downloader, remote: str, name: str, shape: type[T]) -> T:
    def check(draft: Path, _: object) -> None:
        check_whole(draft)
        if _read(draft, shape) is None:
            raise Unfit("the answer is not in the layout that we know, and ESPN may have changed it")

    return read_json(SourceFile(str(downloader.get(remote, name, check))), shape)


def _read(path: Path, shape: type[T]) -> T | None:
    try:
        return read_json(SourceFile(str(path)), shape)
    except FeedError:
        return None
