"""What a home knows besides its matches."""

from dataclasses import dataclass, field

import polars as pl

from pm_pipeline.feeds.schema import LEAGUES, VALUATIONS
from pm_pipeline.linking.schema import FIFA_RATINGS, ODDS
from pm_pipeline.stints.corpus import Corpus


@dataclass(frozen=True)
class Outside:
    """It holds later dates too. A model may use a row only after its date, and odds only after their match."""

    valuations: pl.DataFrame = field(default_factory=VALUATIONS.from_rows)
    fifa_ratings: pl.DataFrame = field(default_factory=FIFA_RATINGS.from_rows)
    odds: pl.DataFrame = field(default_factory=ODDS.from_rows)
    leagues: pl.DataFrame = field(default_factory=LEAGUES.from_rows)

    def hashes(self, corpus: Corpus) -> pl.DataFrame:
        """A `hash` of each row, and the first `date` on which it can matter to these matches."""
        dated = corpus.matches.select("match_id", "league", first="date")
        debuts = corpus.appearances.join(dated, on="match_id").group_by("player_id").agg(pl.col("first").min())
        firsts = (
            (self.valuations, debuts),
            (self.fifa_ratings, debuts),
            (self.odds, dated.drop("league")),
            (self.leagues, dated.group_by("league").agg(pl.col("first").min())),
        )
        return pl.concat(
            rows.join(first, on=first.columns[0]).select(
                hash=pl.struct(rows.columns).hash(seed=0), date=pl.max_horizontal(pl.selectors.date())
            )
            for rows, first in firsts
        )
