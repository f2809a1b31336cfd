"""Commands that list players."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dagster_project.cli import options
from dagster_project.cli.options import Format, FormatOption, HomeOption, YearsOption, date_option, euros_option
from dagster_project.cli.questions import BARELY_CONNECTED, open_ratings
from pm_pipeline.spans import CONTRACT_YEARS

if TYPE_CHECKING:
    import polars as pl

    from pm_pipeline.api import Ratings

WIDE_TERMINAL = 120
LIKELY = 2 / 3
POSITION_HELP = "A line (GK, DF, MF, FW) or a role (CB, FB, DM, CM, AM, W, CF). Roles have no left or right"


def top(
    league: options.LeagueOption = None,
    club: Annotated[list[str] | None, typer.Option(help="The player's latest club")] = None,
    position: Annotated[list[str] | None, typer.Option(help=POSITION_HELP)] = None,
    min_age: options.MinAgeOption = None,
    max_age: options.MaxAgeOption = None,
    min_minutes: options.MinMinutesOption = None,
    min_value: Annotated[float | None, euros_option("--min-value", "The lowest market value, such as 800k")] = None,
    max_value: Annotated[float | None, euros_option("--max-value", "The highest market value, such as 15m")] = None,
    contract_ends_by: options.ContractOption = None,
    include_inactive: options.InactiveOption = False,
    sort: Annotated[
        str, typer.Option(help="rating, offence, defence, beyond-club (over the club's average) or cheapness")
    ] = "rating",
    as_of: Annotated[dt.date | None, date_option("--as-of", "The monthly ratings as they stood then")] = None,
    model: options.ModelOption = "impact",
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=1, help="Default: 30, or all with --output")] = None,
    output: options.OutputOption = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """The best players, with 95% intervals."""
    from dagster_project.cli.output import say, width
    from pm_pipeline.queries.lists import history_date, order_named

    ratings = open_ratings(home, form)
    found = ratings.top(
        model=model,
        league=league,
        club=club,
        position=position,
        min_age=min_age,
        max_age=max_age,
        min_minutes=min_minutes,
        min_value=min_value,
        max_value=max_value,
        contract_ends_by=contract_ends_by,
        include_inactive=include_inactive,
        sort=sort,
        as_of=as_of,
    )
    is_split, is_wide, order = found["comparison_group"].n_unique() > 1, width() >= WIDE_TERMINAL, order_named(sort)
    is_about_value = order == "cheapness" or (min_value, max_value) != (None, None)
    wanted = {
        "offence": is_wide or order == "offence",
        "defence": is_wide or order == "defence",
        "beyond_club": order == "beyond-club",
        "value_eur": is_wide or is_about_value,
        "usual_value_eur": order == "cheapness",
        "verdict": is_wide or is_about_value,
        "contract_end": contract_ends_by,
        "last_played": is_wide or include_inactive,
        "comparison_group": is_split,
    }
    columns = ["minutes", "rating", "low", "high", *(name for name, is_wanted in wanted.items() if is_wanted)]
    show_players(ratings, found.head(limit or 30), form, columns)
    say(_who_fits(ratings, found, min_minutes, as_of and history_date(ratings, model, as_of)), form)
    if not include_inactive:
        say("Players who have stopped playing are left out: --include-inactive lists them.", form)
    interval = " Low to high is its 95% interval." * bool(found["low"].count())
    say(f"Rating ({model}): {ratings.units[model]} per 90 minutes over an average player.{interval}", form)
    if is_split:
        say("Different comparison groups are not comparable: no match or transfer connects their leagues.", form)
    _save(ratings, found.head(limit or found.height), output, form)


def replace(
    player: Annotated[list[str], typer.Argument(help=f"Who is to be replaced. {options.NAME_HELP}")],
    budget: Annotated[float | None, euros_option("--budget", "The highest market value, such as 15m")] = None,
    years: YearsOption = CONTRACT_YEARS,
    league: options.LeagueOption = None,
    position: Annotated[list[str] | None, typer.Option(help="Default: the player's own role")] = None,
    min_age: options.MinAgeOption = None,
    max_age: options.MaxAgeOption = None,
    min_minutes: options.MinMinutesOption = None,
    contract_ends_by: options.ContractOption = None,
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=1, help="Default: 20, or all with --output")] = None,
    output: options.OutputOption = None,
    form: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Who could replace a player, by the points added over a contract, and the chance of an upgrade."""
    from dagster_project.cli.output import say, width
    from pm_pipeline.queries.lists import impact_of
    from pm_pipeline.queries.wording import cautions

    ratings = open_ratings(home, form)
    found = ratings.replace(
        " ".join(player),
        budget=budget,
        years=years,
        league=league,
        position=position,
        min_age=min_age,
        max_age=max_age,
        min_minutes=min_minutes,
        contract_ends_by=contract_ends_by,
    )
    (leaver,), shown = impact_of(ratings, " ".join(player)), found.head(limit or 20)
    seasons = f"{years} season{'s' * (years > 1)}"
    club = found["club"][0] if found.height else leaver["team"]
    say(
        f"In place of {leaver['name']} ({leaver['rating']:+.2f}) at {club}, over {seasons} of full matches:",
        form,
    )
    columns = ["rating", "value_eur", "verdict", "points", "p_upgrade"]
    if width() >= WIDE_TERMINAL:
        columns = ["minutes", *columns[:3], "contract_end", "points", "points_low", "points_high", "p_upgrade"]
    show_players(ratings, shown, form, columns)
    say(_who_fits(ratings, found, min_minutes) if found.height else "Nobody fits. Try fewer filters.", form)
    if not (position or leaver["position"]):
        say(f"{leaver['name']} has no known position, so these are from all outfield ones.", form)
    if found.height and not (found["p_upgrade"] >= LIKELY).any():
        say("None of them is a likely upgrade.", form)
    if shown["p_upgrade"].has_nulls():
        say("Where the upgrade is blank, the data cannot tell.", form)
    for words in cautions(leaver, ratings.fit):
        say(words, form)
    if unclear := shown.filter("is_barely_connected")["league"].drop_nulls().unique(maintain_order=True).to_list():
        say(f"{BARELY_CONNECTED} with {club}'s, so trust these less: {', '.join(unclear)}.", form)
    _save(ratings, found.head(limit or found.height), output, form)


def _who_fits(ratings: "Ratings", found: "pl.DataFrame", min_minutes: int | None, day: dt.date | None = None) -> str:
    floor, days = ratings.fit["usual_minutes"] if min_minutes is None else min_minutes, ratings.fit["window_days"]
    day = day or ratings.fit["rating_date"]
    return f"{found.height:,} players fit, with at least {floor:,} minutes in the {days} days before {day}."


def show_players(
    ratings: "Ratings",
    players: "pl.DataFrame",
    form: Format,
    columns: list[str],
    first: tuple[str, ...] = ("rank", "name", "team", "position", "age"),
) -> None:
    """With what a reader must be told of them."""
    import polars as pl

    from dagster_project.cli.output import say, show
    from pm_pipeline.queries import wording

    namesakes = ratings.table("club_levels").filter(pl.col("team").is_duplicated())["team_id"]
    told_apart = pl.format("{} ({})", "team", pl.coalesce("league", "team_id"))
    marked = players.with_columns(
        name=pl.when("is_guess").then(pl.col("name") + " *").otherwise("name"),
        team=pl.when(pl.col("team_id").is_in(namesakes.implode())).then(told_apart).otherwise("team"),
        position=pl.coalesce("role", "position"),
    )
    show(marked if form == "table" else players, form, [*first, *columns], digits=2)
    if players["is_guess"].any():
        say(f"* With so few minutes, the rating is {wording.guess_basis(ratings.fit)}.", form)
    if "verdict" in columns and players["verdict"].count():
        say(f"Cheap and dear are against the usual value. {wording.value_caution(ratings.fit)}", form)


def _save(ratings: "Ratings", players: "pl.DataFrame", output: Path | None, form: Format) -> None:
    from dagster_project.cli.output import say
    from pm_pipeline.queries.export import save, with_provider_ids

    if output:
        save(with_provider_ids(ratings, players), output, ratings.home)
        say(f"Saved {output}.", form)
