"""Fetching the sources that the settings name, for the schedule and for `plusminus fetch all`."""

from collections.abc import Iterator

from pm_pipeline.fetching import api_football, espn, odds, transfermarkt
from pm_pipeline.fetching.downloader import Progress
from pm_pipeline.fetching.host import each_in_turn
from pm_pipeline.home import Home

NONE_NAMED = "No source is named under [fetch] in plusminus.toml, so nothing is fetched."


def fetch_named(home: Home, progress: Progress) -> Iterator[str]:
    """It yields what the user should know. A source that fails stops no other, and raises at the end."""
    with home.create().lock("fetch"):
        yield from each_in_turn(
            home.settings().fetch.named, lambda name: _fetch(home, name, progress), is_one_host=False
        )


def _fetch(home: Home, name: str, progress: Progress) -> Iterator[str]:
    settings = home.settings().fetch
    host = {"transfermarkt": transfermarkt, "espn": espn, "api_football": api_football, "odds": odds}[name].HOST
    mirrors = [address for source, address in settings.mirrors.items() if source == name]
    yield host.terms
    with host.connect(
        home, mirrors, progress, api_football.key_header() if name == "api_football" else None
    ) as downloader:
        if name == "transfermarkt":
            yield from transfermarkt.choose_at_first(home)
            yield from transfermarkt.fetch(downloader)
        elif name == "espn":
            yield from espn.fetch(downloader, settings.espn)
        elif name == "api_football":
            yield from api_football.fetch(downloader, settings.api_football)
        else:
            yield from odds.fetch(downloader, settings.odds, [*odds.usual_seasons(home), odds.current_season()])
    yield f"{len(downloader.fetched):,} files were fetched into {downloader.folder}."
