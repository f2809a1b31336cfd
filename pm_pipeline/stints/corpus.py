"""Checked matches, held together: what every model learns from."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl
from propcache import cached_property

from pm_pipeline.feeds.schema import FEED, FILE_COLUMNS, sides_of
from pm_pipeline.indices import ranges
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

    @classmethod
    def of(cls, frames: Mapping[str, pl.DataFrame]) -> "Corpus":
        """Rows follow the order of the matches, so that no result depends on the order of the files."""
        matches = frames["matches"].sort("date", "match_id")
        ids = matches.select("match_id")
        rows = {
            name: ids.join(each, on="match_id", maintain_order="left_right") if len(each := frames[name]) else each
            for name in BY_MATCH
        }
        return cls(matches=matches, people=frames["people"], **rows)

    def frames(self) -> Frames:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def where(self, condition: pl.Expr) -> "Corpus":
        """It costs as much as the part taken, and copies nothing if that is one stretch of time."""
        kept = self.matches.with_row_index().filter(condition)["index"].to_numpy()
        is_stretch = len(kept) and kept[-1] - kept[0] + 1 == len(kept)
        rows = {}
        for name, starts in self.starts.items():
            first, lengths, frame = starts[kept], starts[kept + 1] - starts[kept], getattr(self, name)
            rows[name] = frame.slice(first[0], lengths.sum()) if is_stretch else frame[ranges(first, lengths)]
        part = replace(self, matches=self.matches[kept], **rows)
        vars(part)["starts"] = {name: np.append(0, np.diff(each)[kept].cumsum()) for name, each in self.starts.items()}
        return part

    def before(self, date: dt.date) -> "Corpus":
        return self.where(pl.col("date") < date)

    def latest(self, count: int) -> "Corpus":
        """So many matches of each feed."""
        return self.where(pl.int_range(pl.len(), 0, -1).over(FEED) <= count)

    def with_shots(self) -> "Corpus":
        return self.where(pl.lit(pl.Series(np.diff(self.starts["placed_shots"]) > 0)))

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

    @cached_property
    def match_numbers(self) -> pl.Enum:
        return pl.Enum(self.matches["match_id"])

    @cached_property
    def starts(self) -> dict[str, np.ndarray]:
        """In each table, the first row of each match, and then the number of rows."""
        ids, numbers = self.match_numbers, np.arange(self.matches.height + 1)
        return {
            name: np.searchsorted(getattr(self, name)["match_id"].cast(ids).to_physical(), numbers) for name in BY_MATCH
        }

    @cached_property
    def hashed_matches(self) -> pl.DataFrame:
        frames = self.frames()
        ages = frames.pop("people").select("player_id", "birth_date")
        frames["appearances"] = self.appearances.join(ages, on="player_id", how="left")
        hashes = pl.concat(
            frame.select("match_id", hash=pl.struct(pl.exclude(FILE_COLUMNS)).hash(seed=0) // 2**16)
            for frame in frames.values()
        )
        return self.matches.join(hashes.group_by("match_id").sum(), on="match_id")
