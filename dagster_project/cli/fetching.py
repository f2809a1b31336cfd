"""`plusminus fetch`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dagster_project.cli.options import FormatOption, HomeOption

if TYPE_CHECKING:
    from pm_pipeline.feeds.download import Downloader

app = typer.Typer(help="Download open data into `landing/`.", no_args_is_help=True)

UrlOption = Annotated[str | None, typer.Option("--base-url", metavar="URL", help="A mirror with the same layout")]
SeasonsOption = Annotated[list[str] | None, typer.Option("--season", help="Such as 2017-18. Repeat it for more")]
BIG_FIVE, WYSCOUT_SEASON = ("E0", "SP1", "I1", "D1", "F1"), "2017-18"


@contextmanager
def _downloading(home: Path | None, folder: str, url: str, terms: str) -> Iterator["Downloader"]:
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    from dagster_project.cli.output import tell
    from pm_pipeline.feeds.download import Downloader
    from pm_pipeline.home import Home

    tell(terms)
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

        yield Downloader(url, Home.locate(home).create().landing / folder, progress)


@app.command()
def wyscout(url: UrlOption = None, home: HomeOption = None) -> None:
    """Five leagues of 2017-18, Euro 2016 and the 2018 World Cup: 1,941 matches in 80 MB."""
    from pm_pipeline.feeds import download

    with _downloading(home, "wyscout", url or download.WYSCOUT_URL, download.WYSCOUT_TERMS) as downloader:
        download.fetch_wyscout(downloader)
    typer.echo(f"The files are in {downloader.folder}. Next: plusminus run")


@app.command()
def statsbomb(
    competition: Annotated[str | None, typer.Option(help="Its name or id. Leave it out to list them")] = None,
    seasons: SeasonsOption = None,
    url: UrlOption = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """List StatsBomb's open competitions, or download seasons of one. Run it again to resume."""
    from dagster_project.cli.output import say, show
    from pm_pipeline.feeds import download

    with _downloading(home, "statsbomb", url or download.STATSBOMB_URL, download.STATSBOMB_TERMS) as downloader:
        chosen = download.statsbomb_seasons(downloader, competition, seasons or [])
        if competition:
            download.fetch_statsbomb(downloader, chosen)
    show(chosen, form)
    next_step = f"The files are in {downloader.folder}. Next: plusminus run"
    say(next_step if competition else "Choose with --competition, and --season if you want only some.", form)


@app.command()
def odds(
    divisions: Annotated[
        list[str] | None, typer.Option("--division", help="Such as E0 or SP1. Default: the big five")
    ] = None,
    seasons: SeasonsOption = None,
    url: UrlOption = None,
    home: HomeOption = None,
) -> None:
    """Bookmakers' odds from football-data.co.uk. The default seasons are the home's, or else 2017-18."""
    from pm_pipeline.feeds import download
    from pm_pipeline.feeds.discovery.catalogue import Catalogue
    from pm_pipeline.home import Home

    held = {key.rpartition("/")[2] for key in Catalogue.load(Home.locate(home)).partitions}
    seasons = seasons or sorted(season for season in held if "-" in season) or [WYSCOUT_SEASON]
    with _downloading(home, "odds", url or download.ODDS_URL, download.ODDS_TERMS) as downloader:
        download.fetch_odds(downloader, divisions or BIG_FIVE, seasons)
    typer.echo(f"The files are in {downloader.folder}. Next: plusminus run")
