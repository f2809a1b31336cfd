"""The warehouse's longest tables, in two parts: the rows that a new match day leaves as they are, and the rest."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from pm_pipeline.evaluation.calendar import training_cutoff
from pm_pipeline.feeds.schema import PARTITION
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import Step
from pm_pipeline.ratings.schema import RATING_HISTORY, STARTER_RATINGS
from pm_pipeline.steps.history import latest_history, rating_history
from pm_pipeline.steps.inplay import win_probabilities
from pm_pipeline.steps.matches import corpus
from pm_pipeline.steps.sources import league_seasons
from pm_pipeline.steps.stints import stints
from pm_pipeline.steps.targets import stint_targets
from pm_pipeline.steps.xg import shot_xg
from pm_pipeline.store.database import batches, rows_in, sql
from pm_pipeline.store.warehouse import Contents, Rows
from pm_pipeline.table import Table, digest

SOURCES = (stints, shot_xg, stint_targets, win_probabilities, rating_history)  # of the settled rows


class LongTables(NamedTuple):
    settled: Contents  # the months that have ended, and the league-seasons with no match in this quarter
    fingerprint: str  # of those rows
    recent: Contents


def long_tables(inputs: Inputs, sound: pl.DataFrame) -> LongTables:
    """`sound` has every league-season's matches. No row is read until it is asked for."""
    sound, played = sound.select("match_id", "date", PARTITION), corpus(inputs)
    under_way = set(sound.filter(pl.col("date") >= training_cutoff(played.matches["date"]))["partition"])
    ended = [key for key in inputs.read(league_seasons)[league_seasons.table.name]["partition"] if key not in under_way]
    # The corpus has the links, which the league-seasons' own versions do not know.
    fingerprint = digest(played.fingerprint(_is_in(sound, ended)), [*map(inputs.within(ended).version, SOURCES)])
    return LongTables(
        _rows_of(inputs, sound, ended, rating_history),
        fingerprint,
        _rows_of(inputs, sound, sorted(under_way), latest_history),
    )


def stored_rows(inputs: Inputs, step: Step, table: Table) -> Iterator[Rows]:
    """Straight from the step's files, and not through memory."""
    return (Rows(rows_in(files, table), {}) for files in batches(inputs.paths(step)))


def _rows_of(inputs: Inputs, sound: pl.DataFrame, seasons: Sequence[str], history: Step) -> Contents:
    played, parts = corpus(inputs), [(inputs.within(each), _is_in(sound, each)) for each in batches(seasons)]

    def built(table: str, step: Step, *of_corpus: str) -> Iterator[Rows]:
        for own, is_theirs in parts:
            frames = {name: played.rows_where(name, is_theirs) for name in of_corpus}
            yield Rows(sql(f"warehouse/{table}"), frames | own.read(step))

    def chances() -> Iterator[Rows]:
        for own, _ in parts:  # a league-season also holds the matches that another feed delivered better
            rows = own.read(win_probabilities)["win_probabilities"]
            yield Rows.of(rows.join(played.matches, on="match_id", how="semi", maintain_order="left"))

    return {
        "stints": built("stints", stint_targets, "stints", "appearances"),
        "shots": built("shots", shot_xg, "placed_shots"),
        "appearances": (Rows.of(played.rows_where("appearances", is_theirs)) for _, is_theirs in parts),
        "win_probabilities": chances(),
    } | {table.name: stored_rows(inputs, history, table) for table in (RATING_HISTORY, STARTER_RATINGS)}


def _is_in(sound: pl.DataFrame, seasons: Iterable[str]) -> pl.Expr:
    return pl.col("match_id").is_in(sound.filter(pl.col("partition").is_in(list(seasons)))["match_id"].implode())
