"""`plusminus fetch`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dagster_project.cli.options import FormatOption, HomeOption
from dagster_project.cli.repeats import Command
from pm_pipeline.errors import PlusMinusError

if TYPE_CHECKING:
    from pm_pipeline.fetching.downloader import Downloader, Progress
    from pm_pipeline.fetching.host import Host

app = typer.Typer(
    help="Download data into `landing/`. Run it again to resume, or to get what is new.", no_args_is_help=True
)

UrlOption = Annotated[list[str] | None, typer.Option("--base-url", metavar="URL", help="A mirror with the same layout")]
SeasonsOption = Annotated[list[str] | None, typer.Option("--season", help="Such as 2025-26. Repeat it for more")]


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    from dagster_project.cli.output import tell

    seen: set[str] = set()
    with Progress(
        *Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Connecting", total=None)

        def progress(name: str, done: int, size: int | None) -> None:
            if name not in seen and not bar.console.is_terminal:
                tell(f"Fetching {name}")
            seen.add(name)
            bar.update(task, description=f"File {len(seen)}: {name}", completed=done, total=size)

        yield progress


@contextmanager
def _downloading(
    host: "Host", mirrors: list[str] | None, home: Path | None, secret_headers: Mapping[str, str] | None = None
) -> Iterator["Downloader"]:
    from dagster_project.cli.output import tell
    from pm_pipeline.home import Home

    tell(host.terms)
    with (
        _progress_bar() as progress,
        host.connect(Home.locate(home), mirrors or (), progress, secret_headers) as opened,
    ):
        yield opened


def _finish(downloader: "Downloader", notes: Iterable[str] = ()) -> None:
    from dagster_project.cli.output import say

    for note in notes:
        say(note)
    say(f"The files are in {downloader.folder}. Next: plusminus run")


@app.command(cls=Command)
def transfermarkt(
    competitions: Annotated[
        list[str] | None,
        typer.Option("--competition", help="Its id or name, such as GB1 or Eredivisie. Repeat it for more"),
    ] = None,
    seasons: SeasonsOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Every season since 2013")] = False,
    no_matches: Annotated[
        bool, typer.Option("--no-matches", help="Only players, values and tiers, for other feeds")
    ] = False,
    url: UrlOption = None,
    home: HomeOption = None,
) -> None:
    """Line-ups, ages and market values of about 30 leagues and their cups. By default the last four seasons are read.

    The tables come whole. What you choose to read of them is remembered in plusminus.toml.
    """
    from pm_pipeline.fetching import transfermarkt as source
    from pm_pipeline.fetching.host import season_named
    from pm_pipeline.home import Home

    if (everything and seasons) or (no_matches and (everything or seasons or competitions)):
        raise PlusMinusError("--all cannot go with --season, nor --no-matches with any other choice.")
    choice: dict[str, object] = {"competitions": competitions or []} if competitions or no_matches else {}
    if seasons:
        choice["seasons"] = list(map(season_named, seasons))
    elif competitions and not everything:
        choice["last_seasons"] = source.FIRST_SEASONS
    place = Home.locate(home)
    with _downloading(source.HOST, url, home) as downloader:
        if choice or everything:
            place.remember("transfermarkt", choice)
        _finish(downloader, [*source.choose_at_first(place), *source.fetch(downloader)])


@app.command(cls=Command)
def espn(
    leagues: Annotated[
        list[str] | None,
        typer.Option("--league", help="ESPN's code, such as eng.1 or uefa.champions. Default: the big five"),
    ] = None,
    seasons: SeasonsOption = None,
    url: UrlOption = None,
    home: HomeOption = None,
) -> None:
    """Matches and coming fixtures from ESPN's unofficial address, with shots for the larger leagues.

    The default season is the current one. A whole season of one league takes about three minutes.
    """
    from pm_pipeline.fetching import espn as source

    with _downloading(source.HOST, url, home) as downloader:
        _finish(downloader, source.fetch(downloader, leagues or source.BIG_FIVE, seasons or ()))


@app.command("api-football", cls=Command)
def api_football(
    leagues: Annotated[list[int], typer.Option("--league", help="Its id, such as 39 for England. Repeat it for more")],
    seasons: SeasonsOption = None,
    url: UrlOption = None,
    home: HomeOption = None,
) -> None:
    """Matches, coming fixtures and birth dates from API-Football, with your key in API_FOOTBALL_KEY.

    The default season is the current one, which a free key cannot get. It stops at the day's quota.
    """
    from pm_pipeline.fetching import api_football as source

    with _downloading(source.HOST, url, home, source.key_header()) as downloader:
        _finish(downloader, source.fetch(downloader, leagues, seasons or ()))


@app.command(cls=Command)
def odds(
    divisions: Annotated[
        list[str] | None, typer.Option("--division", help="Such as E0 or SP1. Default: the big five")
    ] = None,
    seasons: SeasonsOption = None,
    url: UrlOption = None,
    home: HomeOption = None,
) -> None:
    """Bookmakers' odds from football-data.co.uk. The default seasons are the home's, or else 2017-18."""
    from pm_pipeline.fetching import odds as source
    from pm_pipeline.home import Home

    seasons = seasons or source.usual_seasons(Home.locate(home))
    with _downloading(source.HOST, url, home) as downloader:
        _finish(downloader, source.fetch(downloader, divisions or source.BIG_FIVE, seasons))


@app.command(cls=Command)
def wyscout(url: UrlOption = None, home: HomeOption = None) -> None:
    """Five leagues of 2017-18, Euro 2016 and the 2018 World Cup: 1,941 matches in 80 MB."""
    from pm_pipeline.fetching import wyscout as source

    with _downloading(source.HOST, url, home) as downloader:
        source.fetch(downloader)
        _finish(downloader)


@app.command(cls=Command)
def statsbomb(
    competition: Annotated[str | None, typer.Option(help="Its name or id. Leave it out to list them")] = None,
    seasons: SeasonsOption = None,
    url: UrlOption = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """List StatsBomb's open competitions, or download seasons of one."""
    from dagster_project.cli.output import say, show
    from pm_pipeline.fetching import statsbomb as source

    with _downloading(source.HOST, url, home) as downloader:
        chosen = source.listed_seasons(downloader, competition, seasons or [])
        if competition:
            source.fetch(downloader, chosen)
    show(chosen, form)
    next_step = f"The files are in {downloader.folder}. Next: plusminus run"
    say(next_step if competition else "Choose with --competition, and --season if you want only some.", form)


@app.command("all", cls=Command)
def all_named(home: HomeOption = None) -> None:
    """Every source that is named under `[fetch]` in plusminus.toml, as the schedule does."""
    from dagster_project.cli.output import say
    from pm_pipeline.fetching.named import NONE_NAMED, fetch_named
    from pm_pipeline.home import Home

    place = Home.locate(home)
    if not place.settings().fetch.named:
        raise PlusMinusError(NONE_NAMED)
    with _progress_bar() as progress:
        for note in fetch_named(place, progress):
            say(note)
