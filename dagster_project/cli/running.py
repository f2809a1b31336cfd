"""Commands that make ratings."""

import datetime as dt
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from dagster_project.cli import lists, questions
from dagster_project.cli.options import FormatOption, HomeOption, date_option
from pm_pipeline.errors import PlusMinusError

DEMO_MATCHES, DEMO_SEED = 864, 1  # two whole seasons of three leagues and a cup


def demo(
    home: Annotated[Path, typer.Option("--home", metavar="DIR", help="A home of its own")] = Path("plusminus-demo"),
) -> None:
    """Simulate a few leagues, rate their players, and write the report. It takes about a minute."""
    from dagster_project.cli.output import say
    from dagster_project.cli.updating import update
    from pm_pipeline.feeds.discovery.listing import list_sources
    from pm_pipeline.home import Home
    from pm_pipeline.simulation.leagues import Plan
    from pm_pipeline.simulation.tables import simulate, write_simulation

    place = Home.locate(home).create()
    folder = place.landing / "simulated"
    if any(not Path(path).is_relative_to(folder) for path in list_sources(place).stamps):
        raise PlusMinusError(
            f"{place.root} holds other data, and the demo needs a home of its own: give another --home."
        )
    say(f"Simulating {DEMO_MATCHES} matches in made-up leagues.")
    write_simulation(simulate(Plan(DEMO_MATCHES, leagues=3, clubs=12), DEMO_SEED), folder)
    with update(place):
        lists.top(limit=10, home=place.root)
    quoted = f'"{home}"' if sys.platform == "win32" else shlex.quote(str(home))
    say(f"\nSee it with:  plusminus report --home {quoted}")
    say("All of this is simulated. For real matches: `plusminus fetch transfermarkt`, and then `plusminus run`.")


def run(
    paths: Annotated[list[Path] | None, typer.Argument(help="Folders or files to remember as sources")] = None,
    rating_date: Annotated[
        dt.date | None, date_option("--rating-date", "For this run, rate from matches before DATE")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Read every source, and bring the ratings, the warehouse and the report up to date."""
    from dagster_project.cli.output import say
    from dagster_project.cli.updating import update
    from pm_pipeline.home import Home

    with update(Home.locate(home), paths or [], {"rating_date": str(rating_date)} if rating_date else {}):
        say("Next: `plusminus top`, or `plusminus report`.")


def backtest(
    first: Annotated[
        dt.date | None, date_option("--from", "The first day, which is remembered. Default: about the last season")
    ] = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Forecast every match from a date on with what was known before it, and score the models."""
    from dagster_project.cli.output import say, show
    from dagster_project.cli.updating import remember_backtest_start, update
    from pm_pipeline.home import Home

    place = Home.locate(home)
    if first:
        remember_backtest_start(place, first)
    with update(place, form=form) as ratings:
        scores = ratings.table("backtest_scores")
        if scores.is_empty():
            raise PlusMinusError("There are too few matches to choose a first day: give one with --from.")
        columns = ["scope", "model", "matches", "brier", "brier_gap", "brier_gap_low", "brier_gap_high"]
        show(scores, form, [*columns, "log_loss", "rps", "calibration_error"], digits=4)
        say("Lower is better. A gap is that model's Brier score minus impact's, with its paired 95% interval.", form)
        if form == "table" and (reliability := ratings.table("reliability")).height:
            say("\nHow well fits on separate matches agree about players:")
            show(reliability, form, digits=2)
        if form == "table" and (tests := ratings.table("player_tests")).height:
            say("Line-ups: how prices' moves at team news correlate with the ratings. Signings: a slope, ideally 1.")
            show(tests, form)


def study(form: FormatOption = "table", home: HomeOption = None) -> None:
    """Compare the four xG model families, and what each feature adds. It takes some minutes."""
    from dagster_project.cli.output import say, show
    from dagster_project.cli.updating import update
    from pm_pipeline.home import Home

    with update(Home.locate(home), form=form, with_study=True) as ratings:
        scores, gains = ratings.table("xg_scores"), ratings.table("xg_feature_gains")
        if gains.is_empty():
            raise PlusMinusError("Too few shots to study: a shot type needs 50 goals and 30 misses.")
        if form != "table":
            return show(scores, form)
        show(scores.pivot("family", index=["shot_type", "shots", "goals"], values="brier"), form, digits=4)
        say("Brier scores by 10-fold cross-validation; lower is better. How far each feature lowers them:")
        show(gains, form, digits=5)
        return say("To use another family, set it under [xg] in plusminus.toml.")


def status(form: FormatOption = "table", home: HomeOption = None) -> None:
    """Each league and season: loaded, rejected, waiting, failed or stale."""
    from dagster_project.cli.output import say, show
    from pm_pipeline.feeds.discovery.catalogue import Catalogue
    from pm_pipeline.feeds.discovery.listing import list_sources
    from pm_pipeline.home import Home
    from pm_pipeline.queries.status import age_lines, match_lines, status

    place = Home.locate(home)
    if not place.root.is_dir():
        raise PlusMinusError(f"There is no home at {place.root}: try `plusminus run PATH`, or --home.")
    catalogue = Catalogue.load(place)
    show(status(place, catalogue), form)
    if place.warehouse.exists():
        ratings = questions.open_ratings(home, form)
        for line in (*age_lines(ratings), *match_lines(ratings)):
            say(line, form)
        for note in ratings.table("notes")["note"]:
            say(f"note: {note}", form)
    for level, message in dict.fromkeys((level, message) for level, _, message in catalogue.problems):
        say(f"{level}: {message}", form)
    if list_sources(place).fingerprint != catalogue.listing:
        say("The source folders have changed since they were last read: `plusminus run` reads them.", form)
    if catalogue.errors:
        raise typer.Exit(1)


def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="On 127.0.0.1")] = 3000, home: HomeOption = None
) -> None:
    """Dagster's UI and daemon. While it runs, files that land are rated with no other step."""
    from dagster_project.serve import HOST, serve_ui
    from pm_pipeline.feeds.discovery.catalogue import Catalogue
    from pm_pipeline.feeds.discovery.listing import list_sources
    from pm_pipeline.home import Home

    place = Home.locate(home)
    typer.echo(f"Starting Dagster at http://{HOST}:{port}. Stop it with Ctrl-C.")
    if not Catalogue.load(place).partitions and not list_sources(place).stamps:
        typer.echo(place.where_to_put_files)
    raise typer.Exit(serve_ui(place, port))


def worker(
    name: Annotated[str, typer.Option(help="Different for each worker on one machine")] = "worker",
    runs: Annotated[int, typer.Option(min=1, help="Runs at once")] = 1,
    home: HomeOption = None,
) -> None:
    """A Celery worker, for a home with a `[cluster]` section."""
    from dagster_project.serve import serve_worker
    from pm_pipeline.home import Home

    raise typer.Exit(serve_worker(Home.locate(home), name, runs))


def simulate(
    out: Annotated[Path, typer.Argument(help="The folder to write")],
    matches: Annotated[int, typer.Option(help="How many in all")] = 2000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same files")] = 0,
    leagues: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Default: three, or one for each 1,900 matches")
    ] = None,
    unruly: Annotated[bool, typer.Option("--unruly", help="Break the models' assumptions")] = False,
) -> None:
    """Write made-up leagues as plain tables, with each player's true rating in `truth.csv`."""
    from pm_pipeline.simulation import tables
    from pm_pipeline.simulation.leagues import Plan

    tables.write_simulation(tables.simulate(Plan.of_size(matches, leagues, unruly), seed), out)
    typer.echo(f"Wrote {matches:,} simulated matches to {out}.")
