"""Finding the same match in two feeds, by its date and the names in its line-ups."""

import polars as pl

from pm_pipeline.feeds.schema import FEED
from pm_pipeline.similarity import words
from pm_pipeline.stints.corpus import Corpus

SHARED_STARTERS = 7


def duplicate_sides(corpus: Corpus) -> pl.DataFrame:
    """`match_id`, `side`, `match_id_other` and `side_other`: two rows for each pair of matches."""
    days = corpus.matches.select("match_id", FEED, day=pl.col("date").cast(pl.Int32))
    # Feeds date a late kick-off by different time zones.
    nearby = pl.concat(days.with_columns(pl.col("day") + shift) for shift in (-1, 0, 1))
    shared_days = nearby.group_by("day").agg(pl.col("feed").n_unique()).filter(pl.col("feed") > 1)
    people = corpus.people if shared_days.height else corpus.people.clear()
    name_words = pl.DataFrame(
        [
            (player_id, word)
            for player_id, *names in people.select("player_id", "name", "full_name").iter_rows()
            for word in words(*names)
        ],
        schema={"player_id": pl.String, "word": pl.String},
        orient="row",
    )
    starters = corpus.appearances.filter(pl.col("first_stint") == 1).select("match_id", "side", "player_id")
    ours, theirs = (
        dated.join(shared_days, on="day", how="semi").join(starters, on="match_id").join(name_words, on="player_id")
        for dated in (days, nearby)
    )
    sharing_a_word = (
        ours.filter(feed=feed).join(theirs.filter(pl.col("feed") > feed), on=["day", "word"], suffix="_other")
        for feed in ["", *days["feed"].unique()]
    )
    return (
        pl.concat(sharing_a_word)
        .group_by("match_id", "side", "match_id_other", "side_other")
        .agg(shared=pl.min_horizontal(pl.col("player_id").n_unique(), pl.col("player_id_other").n_unique()))
        .filter(pl.col("shared") >= SHARED_STARTERS)
        .filter(
            (pl.len().over("match_id", "match_id_other") == 2)
            & (pl.col("side").n_unique().over("match_id", "match_id_other") == 2)
        )
        .drop("shared")
        .sort(pl.all())
    )
