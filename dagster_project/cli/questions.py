"""Commands that ask the warehouse."""

import datetime as dt
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dagster_project.cli.options import Format, FormatOption, HomeOption, ModelOption, date_option
from pm_pipeline.errors import PlusMinusError

if TYPE_CHECKING:
    from pm_pipeline.api import Ratings

WIDE_TERMINAL = 100
BARELY_CONNECTED = "Few matches or transfers connect their leagues"
NAME_HELP = "A name, in any case and with or without accents, or an id"


def open_ratings(home: Path | None, form: Format) -> "Ratings":
    from dagster_project.cli.output import say
    from pm_pipeline.api import Ratings

    ratings = Ratings(home)
    if ratings.fit["is_simulated"]:
        say("Simulated data: none of these players or clubs exists.", form)
    if troubled := [key for key, state, *_ in ratings.table("league_seasons").iter_rows() if state != "ok"]:
        say(f"Files of {', '.join(troubled)} could not be read: see `plusminus status`.", form)
    return ratings


def top(
    league: Annotated[
        list[str] | None, typer.Option(help="Part of its name will do, such as France. Repeat it for more")
    ] = None,
    club: Annotated[list[str] | None, typer.Option(help="The player's latest club")] = None,
    position: Annotated[
        list[str] | None, typer.Option(help="GK, DF, MF or FW; a finer one such as CB means all of DF")
    ] = None,
    min_age: Annotated[int | None, typer.Option(min=0, max=99, help="In whole years, on the rating date")] = None,
    max_age: Annotated[int | None, typer.Option(min=0, max=99, help="22 for players under 23")] = None,
    min_minutes: Annotated[
        int | None, typer.Option(min=0, max=10**6, help="Default: 900, or less if the data is short")
    ] = None,
    as_of: Annotated[dt.date | None, date_option("--as-of", "The monthly ratings as they stood then")] = None,
    model: ModelOption = "impact",
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=1, help="Default: 30, or all with --output")] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the list: .csv, .xlsx or .parquet")
    ] = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The best players, with 95% intervals."""
    from dagster_project.cli.output import say, show, width
    from pm_pipeline.queries.export import save, with_provider_ids
    from pm_pipeline.queries.players import history_date

    ratings = open_ratings(home, form)
    found = ratings.top(
        model=model,
        league=league,
        club=club,
        position=position,
        min_age=min_age,
        max_age=max_age,
        min_minutes=min_minutes,
        as_of=as_of,
    )
    is_split = found["comparison_group"].n_unique() > 1
    columns = ["rank", "name", "team", "position", "age", "minutes", "rating", "low", "high"]
    columns += ["offence", "defence"] * (width() >= WIDE_TERMINAL)
    show(found.head(limit or 30), form, columns + ["comparison_group"] * is_split, digits=2)
    date = history_date(ratings, model, as_of) if as_of else ratings.fit["rating_date"]
    floor = ratings.fit["usual_minutes"] if min_minutes is None else min_minutes
    days = json.loads(ratings.fit["settings"])["window_days"]
    say(f"{found.height:,} players fit, with at least {floor:,} minutes in the {days} days before {date}.", form)
    unit = ratings.units[model]
    interval = " Low to high is its 95% interval." * bool(found["low"].count())
    say(f"Rating ({model}): {unit} per 90 minutes over an average player.{interval}", form)
    if is_split:
        say("Different comparison groups are not comparable: no match or transfer connects their leagues.", form)
    if output:
        save(with_provider_ids(ratings, found.head(limit or found.height)), output, ratings.home)
        say(f"Saved {output}.", form)


def player(
    name: Annotated[list[str], typer.Argument(help=NAME_HELP)],
    history: Annotated[bool, typer.Option("--history", help="Print their ratings month by month")] = False,
    since: Annotated[
        dt.date | None, date_option("--since", "Print how each part of their impact has changed since DATE")
    ] = None,
    until: Annotated[dt.date | None, date_option("--until", "With --since, the later date. Default: now")] = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """One player: their ratings, where their impact comes from, and their on/off figures."""
    from dagster_project.cli.output import say, show

    ratings = open_ratings(home, form)
    if until and not since:
        raise PlusMinusError("--until needs --since.")
    if since:
        changes = ratings.change(" ".join(name), since, until)
        say("Their impact on {since} and on {until}, in goals per 90:".format(**changes.row(0, named=True)), form)
        return show(changes, form, ["part", "before", "after", "change"])
    profile = ratings.player(" ".join(name))
    if profile.ratings.is_empty():
        say("They have no current rating: they did not play in the window before the rating date.", form)
    else:
        say("{name}, {team}, {minutes:,.0f} minutes ({player_id})".format(**profile.ratings.row(0, named=True)), form)
    if history or profile.ratings.is_empty():
        return show(profile.history, form, profile.history.drop("^from_.*$", "player_id").columns)
    show(profile.ratings, form, ["model", "rating", "low", "high", "offence", "defence"])
    if form == "table":
        say("pm, xgpm and xppm are the paper's ratings, from goals, xG and expected points.")
        say(
            "Where their impact comes from, in goals per 90. The prior is their age and their share of minutes and chances:"
        )
        show(profile.ratings.filter(model="impact").select("^from_.*$"), form)
        say("Opinion is their market value or FIFA rating, and how earlier matches were priced with them and without.")
        say("Their side's raw goal difference, with them and without:")
        show(profile.on_off, form, profile.on_off.columns[:-1], digits=2)
    if partners := profile.inseparable["partner"].to_list():
        say(f"Results cannot tell this player from {', '.join(partners)}: they shared most minutes.", form)
    return None


def compare(
    a: Annotated[str, typer.Argument(help=NAME_HELP)],
    b: Annotated[str, typer.Argument(help=NAME_HELP)],
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The difference between two players, and the probability that A is better."""
    from dagster_project.cli.output import say, show

    found = open_ratings(home, form).compare(a, b)
    row = found.row(0, named=True)
    if form == "table":
        say(
            "{name_a} ({team_a}) {rating_a:+.3f} against {name_b} ({team_b}) {rating_b:+.3f} goals per 90.".format(
                **row
            )
        )
        say("Difference {difference:+.3f}, with a 95% interval of {low:+.3f} to {high:+.3f}.".format(**row))
        if not (row["is_barely_connected"] and row["low"] < 0 < row["high"]):
            say("The probability that {name_a} is better is {p_a_is_better:.0%}.".format(**row))
    else:
        show(found, form)
    _warn_if_barely_connected(row, row["low"], row["high"], form)


def _warn_if_barely_connected(row: dict[str, Any], low: float, high: float, form: Format) -> None:
    from dagster_project.cli.output import say

    if row["is_barely_connected"]:
        outcome = "the data cannot tell which is better" if low < 0 < high else "the interval is wider than usual"
        say(f"{BARELY_CONNECTED}, so {outcome}.", form)


def lineup(
    club: Annotated[str, typer.Argument(help="The club that makes the change")],
    player_in: Annotated[str, typer.Option("--in", help="Who comes in")],
    player_out: Annotated[
        str | None,
        typer.Option("--out", help="Who goes out. Default: the lowest rated in that position in its latest eleven"),
    ] = None,
    matches: Annotated[int, typer.Option(min=1, max=1000, help="Full matches in a season")] = 38,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The goals and points a season that a club gains by swapping one player for another."""
    from dagster_project.cli.output import say, show

    found = open_ratings(home, form).lineup(club, player_in, player_out, matches=matches)
    row = found.row(0, named=True)
    if form == "table":
        say(
            "{club} with {player_in} in place of {player_out}, over {matches} full matches:\n"
            "  goal difference {goals:+.1f} (95% interval {goals_low:+.1f} to {goals_high:+.1f})\n"
            "  points          {points:+.1f} (95% interval {points_low:+.1f} to {points_high:+.1f})\n"
            "Each player's rating includes the part of their club's level that transfers show to move with them.".format(
                **row
            )
        )
    else:
        show(found, form)
    _warn_if_barely_connected(row, row["goals_low"], row["goals_high"], form)


def pairs(
    names: Annotated[list[str] | None, typer.Argument(help="One player, or two team-mates")] = None,
    club: Annotated[str | None, typer.Option(help="All of a club's pairs")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many pairs")] = 30,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """How two team-mates do together, beyond their own ratings."""
    from dagster_project.cli.output import say, show

    found = open_ratings(home, form).pairs(*names or [], club=club)
    show(found.head(limit), form, ["name", "partner", "minutes", "overlap", "synergy", "low", "high"])
    if found.is_empty():
        return say("No such pair has shared 450 minutes.", form)
    clear = ((found["low"] > 0) | (found["high"] < 0)).sum()
    return say(f"Synergy is in goals per 90, shrunk toward 0. {clear} of {found.height} stand clear of chance.", form)


def leagues(model: ModelOption = "impact", form: FormatOption = "table", home: HomeOption = None) -> None:
    """League strengths, with errors and the range of each league's rank."""
    from dagster_project.cli.output import say, show

    ratings = open_ratings(home, form)
    found = ratings.leagues(model)
    is_split = found["comparison_group"].n_unique() > 1
    show(
        found,
        form,
        [name for name in found.columns if name != "std_error" and (is_split or name != "comparison_group")],
    )
    unit = ratings.units[model]
    say(
        f"Strength: a league's average player against the average league's, in {unit} per 90; a team is eleven.",
        form,
    )
    if is_split or found["strength"].has_nulls():
        say(
            "Leagues that no match or transfer connects are not comparable, and one that stands alone has no strength.",
            form,
        )
    best, worst = found["best_rank"].drop_nulls(), found["worst_rank"].drop_nulls()
    if len(best) and best.sort()[-1] <= worst.sort()[0]:
        say("No firm ranking: every league's range of ranks overlaps every other's.", form)


def export(
    table: Annotated[str | None, typer.Argument(help="Leave it out to list the tables")] = None,
    file: Annotated[Path | None, typer.Argument(help="Ending in .csv, .xlsx or .parquet. Default: TABLE.csv")] = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Save any table, with providers' ids to join on. For a filtered shortlist, use `top --output`."""
    from dagster_project.cli.output import say, show
    from pm_pipeline.queries.export import save, with_provider_ids

    ratings = open_ratings(home, form)
    if table is None:
        return show(ratings.tables(), form)
    if Path(table).suffix:
        raise PlusMinusError(
            "Name the table first, as in `export ratings out.xlsx`. For a shortlist, use `top --output`."
        )
    found = with_provider_ids(ratings, ratings.table(table))
    if file is None and form != "table":
        return show(found, form)
    save(found, file := file or Path(f"{table}.csv"), ratings.home)
    return say(f"Saved {found.height:,} rows to {file}.", form)


def report(
    is_opened: Annotated[bool, typer.Option("--open/--no-open", help="Open it in the browser")] = True,
    home: HomeOption = None,
) -> None:
    """Open the report, which works from disk with no network."""
    import webbrowser

    from pm_pipeline.home import Home

    path = Home.locate(home).report
    if not path.exists():
        raise PlusMinusError(f"There is no report at {path}: try `plusminus run PATH`, or --home.")
    typer.echo(path)
    if is_opened:
        webbrowser.open(path.as_uri())
