"""Commands about what has not been played."""

from typing import TYPE_CHECKING, Annotated

import typer

from dagster_project.cli.options import FormatOption, HomeOption
from dagster_project.cli.questions import BARELY_CONNECTED, open_ratings

if TYPE_CHECKING:
    import polars as pl

LEAST_SHOWN = 0.1  # of the chances of starting
TOP_PLACES, BOTTOM_PLACES = 4, 3


def _names(lists: list[str] | None) -> list[str]:
    return [name.strip() for names in lists or () for name in names.split(",") if name.strip()]


def predict(
    home_club: str,
    away_club: str,
    home_lineup: Annotated[
        list[str] | None,
        typer.Option(help="Up to eleven who start, with commas between. `new` is a player new to the data"),
    ] = None,
    away_lineup: Annotated[list[str] | None, typer.Option(help="The same for the away side")] = None,
    without: Annotated[
        list[str] | None, typer.Option(help="A player of either club who is out. Repeat it for more")
    ] = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="On neutral ground")] = False,
    scorelines: Annotated[bool, typer.Option("--scorelines", help="Print only the scorelines, all of them")] = False,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The chances of a win, a draw and a loss, and the likeliest scores, from the expected line-ups."""
    from dagster_project.cli.output import say, show

    found = open_ratings(home, form).predict(
        home_club,
        away_club,
        home_lineup=_names(home_lineup),
        away_lineup=_names(away_lineup),
        without=_names(without),
        neutral=neutral,
    )
    shown = found.scorelines if scorelines else found.result
    show(shown, form, shown.drop("is_barely_connected", strict=False).columns)
    if found.result["is_barely_connected"].item():
        say(f"{BARELY_CONNECTED}, so the data cannot tell how they compare. The chances lean toward even.", form)
    if not scorelines:
        say("Likeliest scores: " + ", ".join(f"{a}-{b} {p:.0%}" for a, b, p in found.scorelines.head(5).rows()), form)
        for side in ("home", "away"):
            club = found.result[f"{side}_team"].item()
            say(f"\n{club}, by chance of starting: {_lineup(found.lineups.filter(side=side))}", form)


def _lineup(players: "pl.DataFrame") -> str:
    listed = [
        f"{name} {chance:.0%}" + " (sent off in the last match)" * is_suspended
        for name, chance, is_suspended in players.select("name", "chance", "is_suspended").rows()
        if chance >= LEAST_SHOWN or is_suspended
    ]
    unknown = round(11 - players["chance"].sum())
    return ", ".join(listed + [f"{unknown} new to the data"] * (unknown > 0)) + "."


def fixtures(
    league: Annotated[list[str] | None, typer.Option(help="Part of its name will do. Repeat it for more")] = None,
    club: Annotated[list[str] | None, typer.Option(help="At home or away. Repeat it for more")] = None,
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", min=1, help="Default: 40 in a table, and all in CSV or JSON")
    ] = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """A forecast for every listed match that has not been played."""
    from dagster_project.cli.output import say, show

    ratings = open_ratings(home, form)
    found = ratings.fixtures(league=league or (), club=club or ())
    if found.is_empty():
        say(
            "No such match is listed. Fixtures come from `plusminus fetch espn`, or are matches with no score.",
            form,
        )
    shown = found.head(limit or (40 if form == "table" else found.height))
    columns = ["date", "home_team", "away_team", "p_home", "p_draw", "p_away", "likeliest_score", "p_over_2_5"]
    show(shown, form, [*columns, "p_both_score"], digits=2)
    if found.height:
        date = ratings.fit["rating_date"]
        say(
            f"{shown.height:,} of {found.height:,} fixtures, from expected line-ups and the matches before {date}.",
            form,
        )
    if shown["is_barely_connected"].any():
        say(f"For some of these clubs: {BARELY_CONNECTED.lower()}, so the chances lean toward even.", form)


def season(
    league: Annotated[list[str], typer.Argument(help="Part of its name will do")],
    places: Annotated[bool, typer.Option("--places", help="Print each club's chance of every place")] = False,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The odds of a league's final table, from simulations of the rest of its season."""
    import polars as pl

    from dagster_project.cli.output import say, show

    found, note = open_ratings(home, form).season(" ".join(league))
    chances, size = pl.col("p_places").list, found.height
    by_place = {f"p_{place + 1}": chances.get(place) for place in range(size)}
    ends = {
        f"p_top_{TOP_PLACES}": chances.head(TOP_PLACES).list.sum(),
        f"p_bottom_{BOTTOM_PLACES}": chances.tail(BOTTOM_PLACES).list.sum(),
    }
    say(f"{found['league'][0]} {found['season'][0]}. {note}", form)
    if form != "table":
        return show(found.with_columns(**by_place).drop("p_places"), form)
    if places:
        show(found.select("team", *((100 * each).alias(name[2:]) for name, each in by_place.items())), form, digits=0)
        return say("The chance of each place, in percent.")
    points = pl.col("points", "points_low", "points_high").round().cast(int)
    show(found.select("team", "played", "points_now", points, "p_first", **ends), form, digits=2)
    return say("Low to high is the 80% range of the final points. Deductions and play-offs are not known to it.")
