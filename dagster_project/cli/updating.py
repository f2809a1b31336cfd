"""Bringing a home up to date for a command, and saying how it went."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from dagster_project.cli.options import Format
from dagster_project.cli.output import say, showing_progress
from dagster_project.settled import Settled
from pm_pipeline.api import Ratings
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.discovery.catalogue import Catalogue
from pm_pipeline.feeds.discovery.scan import MIXED_HOME
from pm_pipeline.feeds.schema import NO_XG, REPAIRED
from pm_pipeline.garbage import importing
from pm_pipeline.home import Home
from pm_pipeline.paths import as_text
from pm_pipeline.store.ahead import reading_stints_ahead

ADVICE = (
    "Put files in the first of those folders, name another with `plusminus run PATH`, "
    "or try `plusminus fetch transfermarkt`."
)
FINDINGS = {NO_XG: "lost their xG", REPAIRED: "needed a repair"}


@contextmanager
def update(
    home: Home,
    new_sources: Sequence[Path] = (),
    overrides: Mapping[str, Any] | None = None,
    form: Format = "table",
    with_study: bool = False,
) -> Iterator[Ratings]:
    """The block shows the results. If a file failed, the error follows it: the rest was still rated."""
    added = _remember(home, new_sources)
    with showing_progress():
        is_changed = _bring_up_to_date(home, overrides or {}, with_study)
        catalogue = Catalogue.load(home)
        errors = catalogue.errors
        if mixed := [path for path in added if any(MIXED_HOME in error and path in error for error in errors)]:
            # Or the slip would fail every later run.
            home.remember("sources", [source for source in home.settings().sources if source not in mixed])
            _bring_up_to_date(home, overrides or {})
            catalogue = Catalogue.load(home)
    if not home.warehouse.exists():
        found = [message for _, _, message in catalogue.problems][:10]
        raise PlusMinusError(
            "\n".join(errors or [f"No matches were found in {', '.join(map(str, home.sources()))}.", *found, ADVICE])
        )
    with Ratings(home.root) as ratings:
        _summarise(catalogue, ratings, is_changed, form)
        if ratings.fit["rating_date"] is None:
            reasons = ratings.table("rejected_matches").select("match_id", "source_file", "reason").head(5).rows()
            raise PlusMinusError("\n".join(["Nothing could be rated.", *errors, *map(": ".join, reasons)]))
        yield ratings
    if (newest := home.warehouses[0]) != home.warehouse:
        is_open = f"{home.warehouse} is open in another program, and still has the old results: close it and run again."
        meanwhile = f"Until then the commands and the report have the new ones, from {newest}."
        raise PlusMinusError("\n".join([*errors, is_open, meanwhile]))
    if errors:
        raise PlusMinusError(
            "\n".join([*errors, "Everything else was rated, with any last good data from these files."])
        )


def _bring_up_to_date(home: Home, overrides: Mapping[str, Any], with_study: bool = False) -> bool:
    if not with_study and Settled.before_a_run(home, overrides).holds():
        return False
    with reading_stints_ahead(home), importing():
        from dagster_project.launch import bring_up_to_date

    return bring_up_to_date(home, overrides, with_study)


def remember_backtest_start(home: Home, first: dt.date) -> None:
    """Only a day that leaves matches on both sides, or every later run would have no backtest."""
    with showing_progress():
        from dagster_project.launch import match_dates

        dates = match_dates(home)
    if dates.is_empty():
        return
    if not dates[0] < first <= dates[-1]:
        raise PlusMinusError(
            f"--from must be after the first match, {dates[0]}, and no later than the last, {dates[-1]}."
        )
    home.remember("backtest_from", first)


def _remember(home: Home, paths: Sequence[Path]) -> list[str]:
    for path in paths:
        if not path.expanduser().exists():
            raise PlusMinusError(f"{path}: there is no such file or folder.")
    resolved = dict.fromkeys(path.expanduser().resolve() for path in paths)
    added = [as_text(path) for path in resolved if path not in home.create().sources()]
    if added:
        home.remember("sources", [*home.settings().sources, *added])
    return added


def _summarise(catalogue: Catalogue, ratings: Ratings, is_changed: bool, form: Format) -> None:
    seasons = ratings.table("league_seasons")
    counts = {name: seasons[name].sum() for name in ("rejected", "waiting", "duplicates")}
    others = [f"{count:,} {name}" for name, count in counts.items() if count or name == "rejected"]
    if not is_changed:
        say("Nothing has changed, so nothing was recomputed.", form)
    say(f"{seasons['loaded'].sum():,} matches accepted in {seasons.height} league-seasons; {', '.join(others)}.", form)
    outcomes = ratings.table("match_findings").group_by("outcome").agg(pl.col("match_id").n_unique())
    if phrases := [f"{count:,} {FINDINGS[outcome]}" for outcome, count in outcomes.sort("outcome").rows()]:
        say(f"Of those accepted, {' and '.join(phrases)}: `plusminus status` says why.", form)
    for note in ratings.table("notes")["note"]:
        say(note, form)
    if unread := sum(level in ("unrecognised", "note") for level, _, _ in catalogue.problems):
        say(f"Some files or rows were skipped: `plusminus status` has {unread} lines on them.", form)
    say(f"Report: {ratings.home.report}", form)
