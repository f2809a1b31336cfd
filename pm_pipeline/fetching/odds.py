"""Bookmakers' odds from football-data.co.uk."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import httpx

from pm_pipeline.errors import FeedError, PlusMinusError
from pm_pipeline.feeds.discovery.catalogue import Catalogue
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.sheet_files import read_sheets
from pm_pipeline.fetching import transfermarkt
from pm_pipeline.fetching.content import is_web_page
from pm_pipeline.fetching.downloader import Downloader, MissingError
from pm_pipeline.fetching.host import Host, now, season_named
from pm_pipeline.home import Home

HOST = Host(
    "odds",
    ("https://football-data.co.uk/mmz4281", "https://www.football-data.co.uk/mmz4281"),
    "Odds come from football-data.co.uk, which gives no open licence: do not redistribute them.",
    "Or download each season's files by hand, at https://www.football-data.co.uk/data.php.",
)
BIG_FIVE, WYSCOUT_SEASON = ("E0", "SP1", "I1", "D1", "F1"), "2017-18"
SEASON_OVER = (8, 15)  # month and day: later than even the season of 2019-20 ran


def current_season() -> str:
    return cells.summer_to_summer_season([now().date()])


def usual_seasons(home: Home) -> list[str]:
    """The home's, or before its first run those of what it has fetched."""
    held = {key.rpartition("/")[2] for key in Catalogue.load(home).partitions}
    if seasons := sorted(season for season in held if "-" in season):
        return seasons
    if any((home.landing / name).exists() for name in ("transfermarkt", "espn", "api-football")):
        year = int(current_season()[:4])
        return [cells.season_starting(each) for each in range(year - transfermarkt.FIRST_SEASONS, year + 1)]
    return [WYSCOUT_SEASON]


def fetch(downloader: Downloader, divisions: Sequence[str], seasons: Sequence[str]) -> Iterator[str]:
    """It yields a line for each file that the host lacks, and raises if it has none."""
    if odd := [division for division in divisions if not (division.isascii() and division.isalnum())]:
        raise PlusMinusError(f"{odd[0]!r} is not one of football-data.co.uk's divisions, such as E0 or SP1.")
    wanted = {(int(season_named(season)[:4]), division.upper()) for season in seasons for division in divisions}
    missing = []
    for year, division in sorted(wanted):
        name = f"{year % 100:02d}{(year + 1) % 100:02d}/{division}.csv"
        is_final = downloader.fetched_at(name).date() > dt.date(year + 1, *SEASON_OVER)
        if is_final and _is_of(division, downloader.folder / name):
            continue
        try:
            downloader.get(name, name, partial(_check, downloader, name, division))
        except MissingError as error:
            missing.append(error.cause)
    if missing and len(missing) == len(wanted):
        raise PlusMinusError("\n".join([*missing, f"The host has none of these files. {HOST.by_hand}"]))
    yield from missing


def _check(downloader: Downloader, name: str, division: str, draft: Path, response: httpx.Response) -> None:
    """For a file that it lacks, the host sends a list of others, or goes on to one of them."""
    if not response.url.path.lower().endswith(name.lower()) or is_web_page(draft) or not _is_of(division, draft):
        asked = (response.history or [response])[0].url
        raise downloader.error(str(asked), "the server sends something else in its place", MissingError)


def _is_of(division: str, path: Path) -> bool:
    try:
        found = (
            read_sheets(SourceFile(str(path)), ["Div"], is_ragged=True, only_known=True)[""].text("Div").drop_nulls()
        )
    except FeedError:
        return not is_web_page(path)  # for the reader to judge
    return found.is_empty() or division in found.str.to_uppercase()
