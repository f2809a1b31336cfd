"""Downloading open data. A file appears in its place only when it is whole."""

import datetime as dt
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx
import msgspec
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.providers.statsbomb import Match
from pm_pipeline.feeds.source import MAX_FILE_BYTES, SourceFile
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.files import replacing
from pm_pipeline.names import fold

WYSCOUT_URL = "https://ndownloader.figshare.com/files"
WYSCOUT_FILES = {"teams.json": 15073697, "players.json": 15073721, "matches.zip": 14464622, "events.zip": 14464685}
WYSCOUT_TERMS = "Wyscout's open data is CC BY 4.0. Cite Pappalardo et al., Scientific Data 6:236 (2019)."
STATSBOMB_URL = "https://raw.githubusercontent.com/statsbomb/open-data/master/data"
STATSBOMB_TERMS = (
    "StatsBomb's open data is for research: no redistribution, and no commercial use of it or of analysis from it. "
    "Credit StatsBomb, with its logo. Its user agreement: https://github.com/statsbomb/open-data"
)
ODDS_URL = "https://www.football-data.co.uk/mmz4281"
ODDS_TERMS = "Odds come from football-data.co.uk, which gives no open licence: do not redistribute them."
ATTEMPTS, FIRST_PAUSE_SECONDS, TIMEOUT_SECONDS = 4, 0.5, 30
WORTH_RETRYING = (408, 429, 500, 502, 503, 504)


class Season(msgspec.Struct):
    competition_id: int
    season_id: int
    country_name: str
    competition_name: str
    season_name: str


@dataclass
class Downloader:
    base_url: str
    folder: Path
    progress: Callable[[str, int, int | None], None]  # the file, its bytes so far, and its size if known

    def get(self, remote: str, name: str, is_final: bool = True) -> Path:
        """A file that `is_final` never changes at its source, so one that is here is not fetched again."""
        path, url = self.folder / name, f"{self.base_url.rstrip('/')}/{remote}"
        for attempt in range(0 if is_final and path.exists() else ATTEMPTS):
            try:
                self._stream(url, path, name)
                break
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
                if attempt == ATTEMPTS - 1 or status not in (None, *WORTH_RETRYING):
                    cause = f"the server answered {status}" if status else str(error) or type(error).__name__
                    raise PlusMinusError(
                        f"{url}: {cause}. Files already fetched are kept: run it again to go on."
                    ) from None
                time.sleep(FIRST_PAUSE_SECONDS * 2**attempt)
        return path

    def _stream(self, url: str, path: Path, name: str) -> None:
        with httpx.stream("GET", url, follow_redirects=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            if "text/html" in response.headers.get("content-type", ""):
                raise PlusMinusError(f"{url}: the server sent a web page, not the data.")
            size = int(response.headers.get("content-length", 0)) or None
            with replacing(path) as draft, draft.open("wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if file.tell() > MAX_FILE_BYTES:
                        raise PlusMinusError(f"{url}: is larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
                    self.progress(name, response.num_bytes_downloaded, size)
                if not file.tell():
                    raise httpx.ReadError("the server sent nothing")


def fetch_wyscout(downloader: Downloader) -> None:
    for name, number in WYSCOUT_FILES.items():
        downloader.get(str(number), name)


def statsbomb_seasons(
    downloader: Downloader, competition: str | None = None, seasons: Sequence[str] = ()
) -> pl.DataFrame:
    """All of them, or those of one competition, given by its name or id."""
    listed = read_json(SourceFile(str(downloader.get("competitions.json", "competitions.json", False))), list[Season])
    if competition:
        listed = [
            each for each in listed if fold(competition) in (str(each.competition_id), fold(each.competition_name))
        ]
        if not listed:
            raise PlusMinusError(
                f"StatsBomb has no competition {competition!r}: `plusminus fetch statsbomb` lists them."
            )
    if wanted := set(map(_season, seasons)):
        if missing := wanted.difference(_season(each.season_name) for each in listed):
            raise PlusMinusError(
                f"StatsBomb has no season {min(missing)} of it, only {', '.join(each.season_name for each in listed)}."
            )
        listed = [each for each in listed if _season(each.season_name) in wanted]
    return pl.DataFrame(msgspec.to_builtins(listed))


def fetch_statsbomb(downloader: Downloader, seasons: pl.DataFrame) -> None:
    for competition_id, season_id in seasons.select("competition_id", "season_id").iter_rows():
        name = f"matches/{competition_id}/{season_id}.json"
        for match in read_json(SourceFile(str(downloader.get(name, name, False))), list[Match]):
            for name in (f"lineups/{match.match_id}.json", f"events/{match.match_id}.json"):
                downloader.get(name, name)


def fetch_odds(downloader: Downloader, divisions: Sequence[str], seasons: Sequence[str]) -> None:
    if odd := [division for division in divisions if not (division.isascii() and division.isalnum())]:
        raise PlusMinusError(f"{odd[0]!r} is not one of football-data.co.uk's divisions, such as E0 or SP1.")
    for season in map(_season, seasons):
        year = int(season[:4])
        for division in divisions:
            name = f"{year % 100:02d}{(year + 1) % 100:02d}/{division.upper()}.csv"
            downloader.get(name, name, is_final=year < dt.date.today().year - 1)


def _season(text: str) -> str:
    try:
        return cells.season(text)
    except ValueError as error:
        raise PlusMinusError(f"{text!r} {error}.") from None
