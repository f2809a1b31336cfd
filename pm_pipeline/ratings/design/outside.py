"""What a home knows besides its matches."""

from dataclasses import dataclass, field, replace

import polars as pl

from pm_pipeline.feeds.schema import LEAGUES, PLAYER_ID, TRANSFERS, VALUATIONS
from pm_pipeline.linking.schema import FIFA_RATINGS, ODDS
from pm_pipeline.settings import Settings
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import DATE, FLOAT, Table

USE_SETTINGS = ("use_odds", "use_valuations", "use_fifa_ratings")
SIGNAL = Table(
    "signal",
    "One row per player and dated value of a modeller's own measure",
    {"player_id": PLAYER_ID, "date": (DATE, "It counts from the next day"), "value": (FLOAT, "In standard deviations")},
)


@dataclass(frozen=True)
class Outside:
    """It holds later dates too. A model may use a row only after its date, and odds only after their match."""

    valuations: pl.DataFrame = field(default_factory=VALUATIONS.from_rows)
    fifa_ratings: pl.DataFrame = field(default_factory=FIFA_RATINGS.from_rows)
    odds: pl.DataFrame = field(default_factory=ODDS.from_rows)
    leagues: pl.DataFrame = field(default_factory=LEAGUES.from_rows)
    transfers: pl.DataFrame = field(default_factory=TRANSFERS.from_rows)
    signal: pl.DataFrame = field(default_factory=SIGNAL.from_rows)

    def as_allowed(self, settings: Settings) -> "Outside":
        unused = (setting.removeprefix("use_") for setting in USE_SETTINGS if not getattr(settings, setting))
        return replace(self, **{name: getattr(self, name).clear() for name in unused})

    def hashes(self, corpus: Corpus) -> pl.DataFrame:
        """A `hash` of each row, and the first `date` on which it can matter to these matches."""
        dated = corpus.matches.select("match_id", "league", first="date")
        debuts = corpus.debuts
        firsts = (
            (self.valuations, debuts),
            (self.fifa_ratings, debuts),
            (self.transfers, debuts),
            (self.signal, debuts),
            (self.odds, dated.drop("league")),
            (self.leagues, dated.group_by("league").agg(pl.col("first").min())),
        )
        return pl.concat(
            rows.join(first, on=first.columns[0]).select(
                hash=pl.struct(rows.columns).hash(seed=0), date=pl.max_horizontal(pl.selectors.date())
            )
            for rows, first in firsts
        )
