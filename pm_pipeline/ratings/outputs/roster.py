"""The rows that every model's tables start from."""

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import UNKNOWN_PLAYER
from pm_pipeline.indices import largest
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import HOME_AND_RED_CARDS, Timeline, Window


def club_roster(timeline: Timeline, hierarchy: Hierarchy) -> pl.DataFrame:
    """One row per club of the window, in its order."""
    match, side = np.divmod(largest(hierarchy.matches.clubs.ravel(), np.arange(hierarchy.matches.clubs.size)), 2)
    latest = timeline.corpus.matches.select("match_id", "home_team", "away_team")[match + hierarchy.first_match]
    return pl.DataFrame(
        {
            "team_id": timeline.club_ids.gather(hierarchy.clubs),
            "team": latest["home_team"].zip_with(pl.Series(side == 0), latest["away_team"]),
            "league": timeline.competitions.extend_constant(None, 1).gather(hierarchy.latest_league),
            "latest_match_id": latest["match_id"],
            "comparison_group": hierarchy.groups,
        }
    )


def roster(timeline: Timeline, hierarchy: Hierarchy) -> pl.DataFrame:
    """One row per player of the window, in its order, with their latest club."""
    return club_roster(timeline, hierarchy)[hierarchy.latest_club].with_columns(
        player_id=timeline.player_ids.gather(hierarchy.players),
        minutes=hierarchy.minutes,
    )


def without_unknown_players(frame: pl.DataFrame) -> pl.DataFrame:
    """Somebody who came on unnamed has a term in the regression, and no place in the results."""
    ids = [pl.col(name) for name in ("player_id", "partner_id") if name in frame.columns]
    return frame.filter(True, *(~each.str.contains(":" + UNKNOWN_PLAYER, literal=True) for each in ids))


def fixed_effects(timeline: Timeline, window: Window, estimates: np.ndarray, is_used: np.ndarray) -> pl.DataFrame:
    is_seen = [column[is_used].any() for column in timeline.home_and_red_cards(window.stints)]
    terms = {"term": HOME_AND_RED_CARDS, "league": None, "estimate": np.where(is_seen, estimates, np.nan)}
    return pl.DataFrame(terms).fill_nan(None)
