"""Checked matches, held together: what every model learns from."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property

from pm_pipeline.feeds.schema import FEED, FILE_COLUMNS, sides_of
from pm_pipeline.indices import ranges
from pm_pipeline.parallel import in_threads
from pm_pipeline.table import Frames, digest

BY_MATCH = ("stints", "appearances", "goals", "dismissals", "placed_shots")


@dataclass(frozen=True)
class Corpus:
    """Tables of `STINT_TABLES`, cut down to `matches`, which are in order of date."""

    matches: pl.DataFrame
    stints: pl.DataFrame
    appearances: pl.DataFrame
    goals: pl.DataFrame
    dismissals: pl.DataFrame
    placed_shots: pl.DataFrame
    people: pl.DataFrame
    starts: dict[str, np.ndarray]  # in each table, the first row of each match, and then the number of rows

    @classmethod
    def of(cls, frames: Mapping[str, pl.DataFrame]) -> "Corpus":
        """Rows follow the order of the matches, so that no result depends on the order of the files."""
        return cls.gathered(frames["matches"], frames["people"], frames.__getitem__)

    @classmethod
    def gathered(cls, matches: pl.DataFrame, people: pl.DataFrame, read: Callable[[str], pl.DataFrame]) -> "Corpus":
        """Each table is put in order as it is read, so that they are never all held twice."""
        matches = matches.sort("date", "match_id")
        found = in_threads(lambda name: _in_order_of(matches["match_id"], read(name)), BY_MATCH)
        rows, starts = (dict(zip(BY_MATCH, each, strict=True)) for each in zip(*found, strict=True))
        return cls(matches=matches, people=people, starts=starts, **rows)

    def frames(self) -> Frames:
        return {name: getattr(self, name) for name in ("matches", *BY_MATCH, "people")}

    def where(self, condition: pl.Expr) -> "Corpus":
        """It costs as much as the part taken, and copies nothing if that is one stretch of time."""
        return self.take(self._places(condition))

    def take(self, kept: np.ndarray) -> "Corpus":
        """The matches in these places, which ascend."""
        if len(kept) == self.matches.height:
            return self
        starts = {name: np.append(0, (each[kept + 1] - each[kept]).cumsum()) for name, each in self.starts.items()}
        rows = {name: self._rows(name, kept) for name in BY_MATCH}
        return Corpus(matches=self.matches[kept], people=self.people, starts=starts, **rows)

    def rows_where(self, table: str, condition: pl.Expr) -> pl.DataFrame:
        """As `where`, for one table."""
        return self._rows(table, self._places(condition))

    def appearances_with(self, *columns: str | pl.Expr | pl.Series) -> pl.DataFrame:
        """The appearances, each with these columns of its row of `sides`."""
        is_away = (self.appearances["side"] == "away").to_numpy()
        rows = self.match_of("appearances") + self.matches.height * is_away
        return self.appearances.hstack(self.sides().select(columns)[rows])

    @cached_property
    def debuts(self) -> pl.DataFrame:
        """Each `player_id`, with the day of their `first` match."""
        return self.appearances_with("date").group_by("player_id").agg(first=pl.col("date").min())

    def in_parts(self, size: int) -> list["Corpus"]:
        """Of so many matches each, in order. There is always one."""
        places = np.arange(self.matches.height)
        return [self.take(places[first : first + size]) for first in range(0, max(len(places), 1), size)]

    def before(self, date: dt.date) -> "Corpus":
        return self.where(pl.col("date") < date)

    def latest(self, count: int) -> "Corpus":
        """So many matches of each feed."""
        return self.where(pl.int_range(pl.len(), 0, -1).over(FEED) <= count)

    def only(self, *tables: str) -> "Corpus":
        """With its other tables of play left empty, so that taking a part of it does not copy them."""
        others = [name for name in BY_MATCH if name not in tables]
        starts = self.starts | dict.fromkeys(others, np.zeros(self.matches.height + 1, dtype=int))
        return Corpus(starts=starts, **self.frames() | {name: getattr(self, name).clear() for name in others})

    @property
    def has_shots(self) -> pl.Series:
        """By match."""
        return pl.Series("has_shots", np.diff(self.starts["placed_shots"]) > 0)

    @property
    def first_date(self) -> dt.date:
        return self.matches["date"][0]

    @property
    def day_after(self) -> dt.date:
        return self.matches["date"][-1] + dt.timedelta(days=1)

    def sides(self) -> pl.DataFrame:
        return sides_of(self.matches)

    def fingerprint(self, condition: pl.Expr) -> str:
        """Of everything known about the matches that meet `condition`."""
        return digest(self.hashed_matches.filter(condition).select("hash"))

    def match_of(self, table: str) -> np.ndarray:
        """By row of that table, its match's place among the matches."""
        return np.arange(self.matches.height).repeat(np.diff(self.starts[table]))

    def in_line(self, table: str, rows: pl.DataFrame, number: str, *columns: str) -> np.ndarray:
        """The `columns` of `rows` for each row of that table, or NaN. `number` counts those within a match, from 1."""
        starts, places = self.starts[table], rows["match_id"].cast(self.match_numbers, strict=False).to_physical()
        rows, found = rows.filter(places.is_not_null()), np.full((starts[-1], len(columns)), np.nan)
        match, numbers = places.drop_nulls().to_numpy(), rows[number].to_numpy()
        is_ours = numbers <= np.diff(starts)[match]
        found[(starts[match] + numbers - 1)[is_ours]] = rows.select(columns).to_numpy()[is_ours]
        return found

    @cached_property
    def match_numbers(self) -> pl.Enum:
        return pl.Enum(self.matches["match_id"])

    @cached_property
    def hashed_matches(self) -> pl.DataFrame:
        frames, ages = self.frames(), self.people.select("player_id", "birth_date")
        frames["appearances"] = self.appearances.join(ages, on="player_id", how="left", maintain_order="left")
        hashes = _hashes(self.matches)
        for name, starts in self.starts.items():
            hashes = hashes + np.diff(np.append(np.uint64(0), _hashes(frames[name]).cumsum())[starts])
        return self.matches.with_columns(hash=hashes)

    def _places(self, condition: pl.Expr) -> np.ndarray:
        return self.matches.with_row_index().filter(condition)["index"].to_numpy()

    def _rows(self, table: str, kept: np.ndarray) -> pl.DataFrame:
        starts, frame = self.starts[table], getattr(self, table)
        first, lengths = starts[kept], starts[kept + 1] - starts[kept]
        is_stretch = len(kept) and kept[-1] - kept[0] + 1 == len(kept)
        return frame.slice(first[0], lengths.sum()) if is_stretch else frame[ranges(first, lengths)]


def _in_order_of(ids: pl.Series, rows: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """The rows of those matches, and where each one's begin. A match's rows mostly lie together, and move together."""
    if rows.is_empty():
        return rows, np.zeros(len(ids) + 1, dtype=int)
    runs = rows["match_id"].rle().struct.unnest().with_columns(pl.col("len").cast(pl.Int64))
    runs = runs.with_columns(first=pl.col("len").cum_sum() - pl.col("len"))
    runs = ids.to_frame("value").with_row_index().join(runs, on="value", maintain_order="left_right")
    match, first, lengths = (runs[name].to_numpy() for name in ("index", "first", "len"))
    # What a feed does not supply would take as much room as what it does.
    unknown = [pl.lit(None, each.dtype).alias(each.name) for each in rows if each.null_count() == rows.height]
    found = rows.drop("match_id", *(each.meta.output_name() for each in unknown))[ranges(first, lengths)]
    found = found.with_columns(ids.gather(match.repeat(lengths)), *unknown).select(rows.columns)
    return found, np.append(0, np.bincount(match, lengths, len(ids)).cumsum()).astype(int)


def _hashes(frame: pl.DataFrame) -> np.ndarray:
    return frame.select(pl.struct(pl.exclude(FILE_COLUMNS)).hash(seed=0)).to_series().to_numpy()
