"""Fixtures and players from API-Football, within the quota of the user's key."""

import datetime as dt
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import httpx
from msgspec import Raw

from pm_pipeline.errors import FeedError, PlusMinusError
from pm_pipeline.feeds.parsing.documents import decode_records, read_json
from pm_pipeline.feeds.providers.api_football.layout import Answer, Listed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.fetching.content import check_whole
from pm_pipeline.fetching.downloader import Downloader, DownloadError, TryAgain
from pm_pipeline.fetching.host import LATE_DETAILS, Host, each_in_turn, now, season_named
from pm_pipeline.files import discard
from pm_pipeline.table import digest

KEY_VARIABLE = "API_FOOTBALL_KEY"
IDS_AT_ONCE, MINUTE_SECONDS = 20, 60
HOST = Host(
    "api-football",
    ("https://v3.football.api-sports.io",),
    "API-Football's data is bound by the terms of your plan.",
    "Or save its answers for fixtures by hand.",
    pause_seconds=0.2,
    busy_seconds=MINUTE_SECONDS,
)
MONTH = dt.timedelta(days=30)
QUOTA_USED = "The day's quota of requests is used up. What was fetched is kept: run it again tomorrow to go on."


class QuotaUsed(Exception):
    pass


class PlanError(DownloadError):
    """The user's plan does not allow this request."""


def key_header() -> dict[str, str]:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise PlusMinusError(
            f"Put your API-Football key, and nothing else, in the environment variable {KEY_VARIABLE}."
        )
    return {"x-apisports-key": key}


def fetch(downloader: Downloader, leagues: Sequence[int], seasons: Sequence[str] = ()) -> Iterator[str]:
    """The current season, if none is named. Matches come before players. It yields what the user should know."""
    session, years = Session(downloader), [int(season_named(season)[:4]) for season in seasons]
    tasks: list[Callable[[], Iterable[str]]] = [
        *(partial(session.matches, league, years) for league in leagues),
        session.all_players,
    ]
    try:
        yield from each_in_turn(tasks, lambda task: task())
    except QuotaUsed:
        yield QUOTA_USED


@dataclass
class Session:
    downloader: Downloader
    ids_at_once: int = IDS_AT_ONCE
    is_quota_used: bool = False
    seasons: list[tuple[int, int, bool]] = field(default_factory=list)  # each league and year, and whether it is over

    def matches(self, league: int, years: Sequence[int]) -> Iterable[str]:
        is_known = is_under_way = False
        for year in years or range(now().year, now().year - 3, -1):
            # An earlier season is asked for until one has begun, or if it may have ended since the last fetch.
            is_wanted = years or (not is_under_way and year >= now().year - 1)
            if is_wanted or (self.downloader.folder / f"{league}/{year}/fixtures.json").exists():
                listed = self._listing(league, year)
                self._details(league, year, listed)
                self.seasons += [(league, year, all(each.is_settled for each in listed))] * bool(listed)
                is_known, is_under_way = (
                    is_known or bool(listed),
                    is_under_way or any(each.is_finished for each in listed),
                )
        if not is_known:
            raise PlusMinusError(f"API-Football lists no matches of league {league} in that season. England's is 39.")
        return ()

    def all_players(self) -> Iterator[str]:
        for season in self.seasons:
            try:
                self._players(*season)
            except DownloadError as error:
                if error.is_refusal:
                    raise
                yield f"{error.cause} Some birth dates are therefore missing."

    def _players(self, league: int, year: int, is_over: bool) -> None:
        page = pages = 1
        while page <= pages:
            name = f"{league}/{year}/players_{page}.json"
            answer = _held(self.downloader.folder / name)
            if answer is None or (not is_over and now() - self.downloader.fetched_at(name) > MONTH):
                answer = self._ask(f"players?league={league}&season={year}&page={page}", name)
            page, pages = page + 1, answer.paging.total if answer.paging and answer.response else 0

    def _listing(self, league: int, year: int) -> list[Listed]:
        name = f"{league}/{year}/fixtures.json"
        listed, fetched_on = _listed(self.downloader.folder / name), self.downloader.fetched_at(name).date()
        # Play-offs are listed only once they are drawn.
        if not (listed and all(each.is_settled and each.day + MONTH < fetched_on for each in listed)):
            self._ask(f"fixtures?league={league}&season={year}", name)
        return _listed(self.downloader.folder / name)

    def _details(self, league: int, year: int, listed: list[Listed]) -> None:
        folder, done = f"{league}/{year}", set()
        for path in (self.downloader.folder / folder).glob("matches_*.json"):
            fetched_on, held = self.downloader.fetched_at(f"{folder}/{path.name}").date(), _listed(path)
            done |= {
                each.fixture.id
                for each in held
                if each.is_finished and (each.lineups or fetched_on > each.day + LATE_DETAILS)
            }
            if not held:
                discard(path)  # it is damaged, and its matches are asked for again
        wanted = sorted({each.fixture.id for each in listed if each.is_finished} - done)
        while batch := wanted[: self.ids_at_once]:
            query = f"id={batch[0]}" if len(batch) == 1 else f"ids={'-'.join(map(str, batch))}"
            try:
                self._ask(f"fixtures?{query}", f"{folder}/matches_{digest(batch)[:12]}.json")
                wanted = wanted[len(batch) :]
            except PlanError:
                if len(batch) == 1:
                    raise
                self.ids_at_once = 1  # as a free key must

    def _ask(self, remote: str, name: str) -> Answer[Raw]:
        if self.is_quota_used:
            raise QuotaUsed
        return read_json(SourceFile(str(self.downloader.get(remote, name, self._check))), Answer[Raw])

    def _check(self, draft: Path, response: httpx.Response) -> None:
        """Its refusals come as if they were answers."""
        self.is_quota_used = response.headers.get("x-ratelimit-requests-remaining") == "0"
        if response.headers.get("x-ratelimit-remaining") == "0":
            self.downloader.hold_off(MINUTE_SECONDS)
        check_whole(draft)
        errors = read_json(SourceFile(str(draft)), Answer[Raw]).errors
        errors = errors if isinstance(errors, dict) else {str(number): each for number, each in enumerate(errors)}
        cause = "API-Football says: " + " ".join(map(str, errors.values()))[:300]
        if "requests" in errors:
            raise QuotaUsed
        if "rateLimit" in errors:
            raise TryAgain(cause, MINUTE_SECONDS)
        if errors:
            is_plan = "plan" in errors or "ids" in errors
            raise self.downloader.error(str(response.url), cause, PlanError if is_plan else DownloadError, not is_plan)


def _held(path: Path) -> Answer[Raw] | None:
    with suppress(FeedError):
        return read_json(SourceFile(str(path)), Answer[Raw])
    return None


def _listed(path: Path) -> list[Listed]:
    with suppress(FeedError):
        return decode_records(SourceFile(str(path)), (_held(path) or Answer([])).response, Listed).sound
    return []
