"""League strengths: each league's average player, and how sure we can be of their order."""

import numpy as np
import polars as pl
from scipy import sparse

from pm_pipeline.indices import renumber
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.schema import LEAGUE_STRENGTHS


def league_strengths(
    timeline: Timeline,
    hierarchy: Hierarchy,
    club_groups: np.ndarray,
    ratings: np.ndarray,
    league_terms: np.ndarray | None = None,
) -> pl.DataFrame:
    """Column 0 of both arrays is the estimate and the others are draws around it. Terms are by competition."""
    on, matches = hierarchy.appearances, hierarchy.matches
    rows = matches.is_league[on.match]
    if not rows.any():
        return LEAGUE_STRENGTHS.from_rows()
    leagues, league = renumber(matches.competition[on.match][rows])
    time = (on.nineties * hierarchy.recency[on.match])[rows]
    shares = sparse.csr_array(
        (time / np.bincount(league, time)[league], (league, on.player[rows])), (len(leagues), len(ratings))
    )
    strengths = shares @ ratings + (0 if league_terms is None else league_terms[leagues])
    groups = np.zeros(len(leagues), dtype=int)
    groups[league] = club_groups[matches.clubs[on.match, 0][rows]]
    names = timeline.competitions.gather(leagues)
    frames = (_ranked(names.filter(groups == group), strengths[groups == group], group) for group in np.unique(groups))
    return pl.concat(frames, how="diagonal_relaxed")


def _ranked(names: pl.Series, strengths: np.ndarray, group: int) -> pl.DataFrame:
    leagues = pl.DataFrame({"league": names, "comparison_group": group})
    if len(names) == 1:
        return leagues
    centred = strengths - strengths.mean(axis=0)
    estimate, noise = centred[:, 0], centred[:, 1:]
    ranks = (-estimate[:, None] - noise).argsort(axis=0).argsort(axis=0) + 1
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=1, method="nearest")
    return leagues.with_columns(
        strength=estimate,
        std_error=np.sqrt((noise**2).mean(axis=1)),
        scaled=(estimate - estimate.min()) / max(np.ptp(estimate), 1e-12),
        best_rank=best,
        worst_rank=worst,
    ).sort("strength", descending=True)
