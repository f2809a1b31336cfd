"""A fingerprint of all that was known before any day, so that nothing earlier is recomputed for a later fact."""

import datetime as dt
from collections.abc import Callable

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.xg.features import EDITION


def known_before(timeline: Timeline, keeper_ratings: pl.DataFrame) -> Callable[[dt.date], int]:
    """It is the sum of the hashes of the facts that can matter before that day."""
    corpus = timeline.corpus
    faced = corpus.placed_shots.select("match_id", "keeper_id").unique().join(corpus.matches, on="match_id")
    seasons = faced.group_by("keeper_id", its_edition=EDITION).agg(pl.col("date").min())
    keepers = keeper_ratings.with_columns(hash=keeper_ratings.hash_rows(seed=0)).join(seasons, on="keeper_id")
    keepers = keepers.filter(pl.col("its_edition") >= pl.col("edition"))
    parts = corpus.hashed_matches, keepers, timeline.outside.hashes(corpus)
    facts = pl.concat(each.select("date", "hash") for each in parts).sort("date")
    sums = np.append(np.uint64(0), facts["hash"].to_numpy().cumsum())
    return lambda until: int(sums[facts["date"].search_sorted(until, "left")])
