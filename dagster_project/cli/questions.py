"""Commands that ask the warehouse."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dagster_project.cli.options import NAME_HELP, Format, FormatOption, HomeOption, ModelOption, date_option
from pm_pipeline.errors import PlusMinusError

if TYPE_CHECKING:
    from pm_pipeline.api import Ratings
    from pm_pipeline.queries.players import Profile

BARELY_CONNECTED = "Few matches or transfers connect their leagues"


def open_ratings(home: Path | None, form: Format) -> "Ratings":
    from dagster_project.cli.output import say
    from pm_pipeline.api import Ratings

    ratings = Ratings(home)
    if ratings.fit["is_simulated"]:
        say("Simulated data: none of these players or clubs exists.", form)
    if troubled := [key for key, state, *_ in ratings.table("league_seasons").iter_rows() if state != "ok"]:
        say(f"Files of {', '.join(troubled)} could not be read: see `plusminus status`.", form)
    return ratings


def player(
    name: Annotated[list[str], typer.Argument(help=NAME_HELP)],
    history: Annotated[bool, typer.Option("--history", help="Print the ratings month by month")] = False,
    since: Annotated[
        dt.date | None, date_option("--since", "Print how each part of impact has changed since DATE")
    ] = None,
    until: Annotated[dt.date | None, date_option("--until", "With --since, the later date. Default: now")] = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """One player: the ratings, where impact comes from and is heading, the value, and on/off figures."""
    from dagster_project.cli.output import say, show

    ratings = open_ratings(home, form)
    if until and not since:
        raise PlusMinusError("--until needs --since.")
    if since:
        changes = ratings.change(" ".join(name), since, until)
        say("Impact on {since} and on {until}, in goals per 90:".format(**changes.row(0, named=True)), form)
        return show(changes, form, ["part", "before", "after", "change"])
    profile = ratings.player(" ".join(name))
    if profile.ratings.is_empty():
        say("There is no current rating: the player has no match in the window before the rating date.", form)
    else:
        say("{name}, {team}, {minutes:,.0f} minutes ({player_id})".format(**profile.ratings.row(0, named=True)), form)
        say_cautions(ratings, [profile.ratings["player_id"][0]], form)
    if history or profile.ratings.is_empty():
        return show(profile.history, form, profile.history.drop("^from_.*$", "^.*_id$").columns)
    show(profile.ratings, form, ["model", "rating", "low", "high", "offence", "defence"])
    return _explain(ratings, profile) if form == "table" else None


def _explain(ratings: "Ratings", profile: "Profile") -> None:
    from dagster_project.cli.output import say, show
    from pm_pipeline.queries import wording
    from pm_pipeline.queries.lists import impact_of

    (player,), impact = impact_of(ratings, profile.ratings["player_id"][0]), profile.ratings.filter(model="impact")
    facts = {"Role": player["role"], "Age": player["age"], "Last match": player["last_played"]}
    facts |= {"Contract ends": player["contract_end"], "Market value": wording.euros(player["value_eur"])}
    say(" ".join(f"{what}: {fact}." for what, fact in facts.items() if fact))
    if player["verdict"]:
        usual = wording.euros(player["usual_value_eur"])
        say(f"That is {player['verdict']}, against a usual {usual}. {wording.value_caution(ratings.fit)}")
    say("\nWhere impact comes from, in goals per 90:")
    for part, (label, meaning) in wording.parts(ratings.fit).items():
        say(f"  {impact[part].item():+z.3f}  {label}: {meaning}")
    if player["is_guess"]:
        return
    if ratings.table("projections").height:
        say("\nWhere it is heading if the player plays on, with 80% intervals:")
        ahead = ratings.projection(player["player_id"])[1:]
        show(ahead if ratings.fit["has_ages"] else ahead.drop("p_playing"), "table")
    say("The side's raw goal difference, with the player and without. Rates need 450 minutes:")
    show(profile.on_off, "table", profile.on_off.columns[:-1], digits=2)
    if partners := profile.inseparable["partner"].to_list():
        say(f"Results cannot tell this player from {', '.join(partners)}: they shared nearly all their minutes.")


def compare(
    a: Annotated[str, typer.Argument(help=NAME_HELP)],
    b: Annotated[str, typer.Argument(help=NAME_HELP)],
    years: Annotated[int, typer.Option(min=0, max=4, help="Also compare them in each of so many years ahead")] = 0,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The difference between two players, and the probability that A is better, today or in the years ahead."""
    from dagster_project.cli.output import say, show

    ratings = open_ratings(home, form)
    found = ratings.compare(a, b, years=years)
    row = found.row(0, named=True)
    can_tell = not (row["is_guess"] or (row["is_barely_connected"] and row["low"] < 0 < row["high"]))
    if form == "table":
        say(
            "{name_a} ({team_a}) {rating_a:+.3f} against {name_b} ({team_b}) {rating_b:+.3f} goals per 90.".format(
                **row
            )
        )
        say("Difference {difference:+.3f}, with a 95% interval of {low:+.3f} to {high:+.3f}.".format(**row))
        if can_tell:
            say("The probability that {name_a} is better is {p_a_is_better:.0%}.".format(**row))
    if years or form != "table":
        columns = ["years_ahead", "rating_a", "rating_b", "difference", "low", "high", *["p_a_is_better"] * can_tell]
        show(found, form, columns + [name for name in ("p_playing_a", "p_playing_b") if (found[name] < 1).any()])
    if years:
        say("A is {name_a} and B is {name_b}. Each year assumes that both are still playing.".format(**row), form)
    warn_if_barely_connected(row, row["low"], row["high"], form)
    say_cautions(ratings, [row["player_id_a"], row["player_id_b"]], form)


def warn_if_barely_connected(row: dict[str, Any], low: float, high: float, form: Format) -> None:
    from dagster_project.cli.output import say

    if row["is_barely_connected"]:
        outcome = "the data cannot tell which is better" if low < 0 < high else "the interval is wider than usual"
        say(f"{BARELY_CONNECTED}, so {outcome}.", form)


def say_cautions(ratings: "Ratings", player_ids: list[str], form: Format) -> None:
    from dagster_project.cli.output import say
    from pm_pipeline.queries.lists import impact_of
    from pm_pipeline.queries.wording import cautions

    for player in impact_of(ratings, *player_ids):
        for words in cautions(player, ratings.fit):
            say(words, form)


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
