"""From impact's tables on one day to all that a forecast of unplayed matches needs."""

import polars as pl

from pm_pipeline.feeds.schema import sides_of
from pm_pipeline.forecasting.clubs import club_levels
from pm_pipeline.forecasting.forecaster import Forecaster
from pm_pipeline.forecasting.schema import EXPECTED_LINEUPS
from pm_pipeline.ratings.design.selections import expected_lineups
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.outputs.roster import without_unknown_players
from pm_pipeline.table import Frames

BREAK = pl.duration(days=30)


def look_ahead(
    timeline: Timeline, window: Window, impact: Frames, fixtures: pl.DataFrame
) -> tuple[Forecaster, pl.DataFrame]:
    """And the expected line-ups. `impact` has its `ratings`, `clubs`, `effects` and `league_gaps`."""
    played = timeline.corpus.matches[window.matches]
    ratings = without_unknown_players(impact["ratings"].select("player_id", "rating"))
    lineups = expected_lineups(timeline, window, _resuming(played, fixtures, window))
    lineups = EXPECTED_LINEUPS.conform(lineups.join(ratings, on="player_id", maintain_order="left"))
    levels = club_levels(impact["clubs"], lineups, played, fixtures)
    return Forecaster(levels, impact["effects"], impact["league_gaps"]), lineups


def _resuming(played: pl.DataFrame, fixtures: pl.DataFrame, window: Window) -> pl.Series:
    """The clubs whose last selections say little of the next, which is weeks later."""
    last = sides_of(played).group_by("team_id").agg(last=pl.col("date").max(), season=pl.col("season").max_by("date"))
    first = sides_of(fixtures).group_by("team_id").agg(pl.col("date").min())
    today = pl.lit(window.day).cast(pl.Date)
    pause = pl.max_horizontal("date", today) - pl.col("last")
    # With no fixture listed, a match in May or June is taken for the season's last.
    is_summer = pl.col("date").is_null() & pl.col("last").dt.month().is_in([5, 6]) & pl.col("season").str.contains("-")
    return last.join(first, on="team_id", how="left").filter((pause > BREAK) | is_summer)["team_id"]
