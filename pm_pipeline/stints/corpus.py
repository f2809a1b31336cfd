"""Checked matches, held together: what every model learns from."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import polars as pl

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.table import Frames, digest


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
        corpus = cls(**{each.name: frames[each.name] for each in fields(cls)})
        return corpus.of_matches(corpus.matches.sort("date", "match_id"))

    def frames(self) -> Frames:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def of_matches(self, matches: pl.DataFrame) -> "Corpus":
        """Rows follow the order of `matches`, so that no result depends on the order of the files."""
        ids = matches.select("match_id")
        kept = {
            name: ids.join(frame, on="match_id", maintain_order="left_right")
            for name, frame in self.frames().items()
            if name not in ("matches", "people")
        }
        return replace(self, matches=matches, **kept)

    def where(self, condition: pl.Expr) -> "Corpus":
        matches = self.matches.filter(condition)
        return self if matches.height == self.matches.height else self.of_matches(matches)

    def before(self, date: dt.date) -> "Corpus":
        return self.where(pl.col("date") < date)

    @property
    def first_date(self) -> dt.date:
        return self.matches["date"][0]

    @property
    def day_after(self) -> dt.date:
        return self.matches["date"][-1] + dt.timedelta(days=1)

    def sides(self) -> pl.DataFrame:
        """One row per match and side, with the club."""
        return pl.concat(
            self.matches.select(
                "match_id", "date", "league", "season", "kind",
                side=pl.lit(side), team_id=f"{side}_team_id", team=f"{side}_team",
            )
            for side in SIDES
        )  # fmt: skip

    def fingerprint(self, condition: pl.Expr) -> str:
        """Of everything known about the matches that meet `condition`."""
        return digest(self._hashed_matches.filter(condition).select("hash"))

    @cached_property
    def _hashed_matches(self) -> pl.DataFrame:
        frames = self.frames()
        ages = frames.pop("people").select("player_id", "birth_date")
        frames["appearances"] = self.appearances.join(ages, on="player_id", how="left")
        hashes = pl.concat(
            frame.select("match_id", hash=pl.struct(pl.exclude("source_file")).hash(seed=0) // 2**16)
            for frame in frames.values()
        )
        return self.matches.join(hashes.group_by("match_id").sum(), on="match_id")
