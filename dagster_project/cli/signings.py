"""Commands about a club's squad and its signings."""

from pathlib import Path
from typing import Annotated

import typer

from dagster_project.cli.lists import show_players
from dagster_project.cli.options import NAME_HELP, FormatOption, HomeOption, InactiveOption, YearsOption
from dagster_project.cli.questions import open_ratings, say_cautions, warn_if_barely_connected
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.spans import CONTRACT_YEARS


def squad(
    club: Annotated[list[str], typer.Argument(help="Part of its name will do")],
    players: Annotated[bool, typer.Option("--players", help="List its players instead")] = False,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Each of a club's roles against its league, with its depth and age, and the weakest."""
    import polars as pl

    from dagster_project.cli.output import say, show
    from pm_pipeline.queries.squads import in_order_of_giving_way
    from pm_pipeline.queries.wording import ROLE_NAMES

    ratings = open_ratings(home, form)
    roles, members = ratings.squad(" ".join(club))
    say(", ".join(filter(None, roles.select("team", "league").row(0))), form)
    if players:
        say("Starts are the share of the club's matches that each is expected to start.", form)
        columns = ["minutes", "p_start", "rating", "value_eur", "verdict", "contract_end", "last_played"]
        return show_players(ratings, members, form, columns, first=("name", "position", "age"))
    shown = roles.with_columns(
        pl.col("age").round().cast(int),
        pl.col("first_choices").list.join(", "),
        in_league=pl.format("{} of {}", "rank", "clubs"),
    )
    show(
        shown if form == "table" else roles,
        form,
        ["role", "rating", "gap", "low", "high", "in_league", "depth", "age", "first_choices"],
        digits=2,
    )
    say(
        "The gap is to the same role in the league, in goals per 90 for each player; low to high is its 95% interval.",
        form,
    )
    say("Players count by their expected share of starts. Depth counts those with 450 minutes.", form)
    say("A role is ranked among the clubs that usually field it.", form)
    if (weakest := next(roles.filter("is_weakest").iter_rows(named=True), None)) is None:
        return say("It has no league or no known positions to be measured against, so no role is the weakest.", form)
    leaver = in_order_of_giving_way(members.filter(role=weakest["role"]))["name"][0]
    doubt = " That is within chance of the league's average." * (weakest["low"] < 0 < weakest["high"])
    say(
        f"The weakest role is {ROLE_NAMES[weakest['role']]} ({weakest['role']}), at {weakest['gap']:+.2f}.{doubt}", form
    )
    return say(f"`plusminus replace` lists who could come in for a player, such as {leaver}.", form)


def lineup(
    club: Annotated[str, typer.Argument(help="The club that makes the change")],
    player_in: Annotated[list[str], typer.Option("--in", help="Who comes in. Repeat it for several swaps")],
    player_out: Annotated[
        list[str] | None,
        typer.Option(
            "--out", help="Who goes out, in the same order. Default: the lowest-rated first choice in that role"
        ),
    ] = None,
    matches: Annotated[int | None, typer.Option(min=1, help="Full matches. Default: 38")] = None,
    years: Annotated[int | None, typer.Option(min=1, max=5, help="Seasons, in place of --matches")] = None,
    include_inactive: InactiveOption = False,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The goals and points that a club gains by swapping players. Later seasons allow for age and drift."""
    from dagster_project.cli.output import say, show

    ratings = open_ratings(home, form)
    found = ratings.lineup(club, player_in, player_out, matches=matches, years=years, include_inactive=include_inactive)
    if form != "table":
        show(found, form)
    for row in found.iter_rows(named=True):
        swap = "{player_in} in place of {player_out}" if row["player_out"] else "all these swaps"
        words = (
            f"{{club}} with {swap}, over {{matches}} full matches{', as a guess' * row['is_guess_either']}:\n"
            "  goal difference {goals:+.1f} (95% interval {goals_low:+.1f} to {goals_high:+.1f})\n"
            "  points          {points:+.1f} (95% interval {points_low:+.1f} to {points_high:+.1f})"
        )
        if form == "table":
            say(words.format(**row))
        warn_if_barely_connected(row, row["goals_low"], row["goals_high"], form)
    say_cautions(ratings, [*found["player_in_id"].drop_nulls(), *found["player_out_id"].drop_nulls()], form)


def brief(
    player: Annotated[list[str], typer.Argument(help=f"Who might be signed. {NAME_HELP}")],
    club: Annotated[str, typer.Option("--for", help="The club that might sign the player")],
    replacing: Annotated[
        str | None,
        typer.Option("--out", help="Who would give way. Default: the lowest-rated first choice in that role"),
    ] = None,
    years: YearsOption = CONTRACT_YEARS,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: brief-PLAYER-for-CLUB.html")] = None,
    home: HomeOption = None,
) -> None:
    """One page on a signing, to print or send."""
    from dagster_project.cli.output import say
    from pm_pipeline.files import write_text
    from pm_pipeline.names import fold
    from pm_pipeline.queries.export import require_outside_sources

    ratings, name = open_ratings(home, "table"), " ".join(player)
    path = output or Path("-".join(fold(f"brief {name[:60]} for {club[:60]}").split()) + ".html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise PlusMinusError(f"{path}: the name must end in .html. For a PDF, print that from a browser.")
    require_outside_sources(path, ratings.home)
    write_text(path, ratings.brief(name, club, replacing=replacing, years=years))
    say(f"Saved {path}. Open it in a browser to read or print it.")
