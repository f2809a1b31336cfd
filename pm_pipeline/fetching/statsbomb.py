"""StatsBomb's open data, on GitHub."""

from collections.abc import Sequence

import msgspec
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.providers.statsbomb import Match
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.fetching.downloader import Downloader
from pm_pipeline.fetching.host import Host, season_named
from pm_pipeline.names import fold

HOST = Host(
    "statsbomb",
    ("https://raw.githubusercontent.com/statsbomb/open-data/master/data",),
    "StatsBomb's open data is for research: no redistribution, and no commercial use of it or of analysis from it. "
    "Credit StatsBomb, with its logo. Its user agreement: https://github.com/statsbomb/open-data",
    "Or download the folders matches, lineups and events by hand, at https://github.com/statsbomb/open-data.",
)


class Season(msgspec.Struct):
    competition_id: int
    season_id: int
    country_name: str
    competition_name: str
    season_name: str


def listed_seasons(downloader: Downloader, competition: str | None = None, seasons: Sequence[str] = ()) -> pl.DataFrame:
    """All of them, or those of one competition, given by its name or id."""
    listed = read_json(SourceFile(str(downloader.get("competitions.json", "competitions.json"))), list[Season])
    if competition:
        listed = [
            each for each in listed if fold(competition) in (str(each.competition_id), fold(each.competition_name))
        ]
        if not listed:
            raise PlusMinusError(
                f"StatsBomb has no competition {competition!r}: `plusminus fetch statsbomb` lists them."
            )
    if wanted := set(map(season_named, seasons)):
        if missing := wanted.difference(season_named(each.season_name) for each in listed):
            raise PlusMinusError(
                f"StatsBomb has no season {min(missing)} of it, only {', '.join(each.season_name for each in listed)}."
            )
        listed = [each for each in listed if season_named(each.season_name) in wanted]
    return pl.DataFrame(msgspec.to_builtins(listed))


def fetch(downloader: Downloader, seasons: pl.DataFrame) -> None:
    for competition_id, season_id in seasons.select("competition_id", "season_id").iter_rows():
        name = f"matches/{competition_id}/{season_id}.json"
        for match in read_json(SourceFile(str(downloader.get(name, name))), list[Match]):
            for name in (f"lineups/{match.match_id}.json", f"events/{match.match_id}.json"):
                downloader.get_once(name, name)
