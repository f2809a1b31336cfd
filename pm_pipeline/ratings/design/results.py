"""What each match showed of the two sides, as goals per 90: on the pitch, and in the bookmakers' prices."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import ndtri

from pm_pipeline.forecasting.outlook import MARGIN_SPREAD
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline

XG_SHARE = 0.7  # of a match's performance where it has shots; the rest is goals
CURVATURE = 0.05  # one-sided matches hold more goals, so their margins vary more
BOOKMAKERS = ("pinnacle_closing", "average_closing", "bet365_closing", "pinnacle", "average", "bet365")  # best first


@dataclass(frozen=True)
class Results:
    days: np.ndarray  # each match day's first match, and then the number of matches
    by_stint: np.ndarray  # performance, by stint and side
    # The rest are by match.
    nineties: np.ndarray
    has_shots: np.ndarray
    performance: np.ndarray  # by match and side, per 90
    men_short: np.ndarray  # by match and dismissal: the share of the time that it counts against the home side
    priced_margin: np.ndarray  # NaN without odds
    priced_draw_band: np.ndarray  # as in the probit

    @classmethod
    def of(cls, timeline: Timeline, targets: Targets) -> "Results":
        stints, firsts = timeline.stints, timeline.starts[:-1]
        by_stint = np.where(np.isnan(targets.xg), stints.goals, XG_SHARE * targets.xg + (1 - XG_SHARE) * stints.goals)
        nineties = np.add.reduceat(stints.nineties, firsts)
        short = np.column_stack(timeline.home_and_red_cards()[1:]) * stints.nineties[:, None]
        prices = timeline.derived(_prices)
        return cls(
            np.flatnonzero(np.diff(timeline.matches.day, prepend=-np.inf, append=np.inf)),
            by_stint,
            nineties,
            ~np.isnan(targets.xg[firsts, 0]),
            np.add.reduceat(by_stint, firsts) / nineties[:, None],
            np.add.reduceat(short, firsts) / nineties[:, None],
            priced_margins(prices),
            -ndtri(prices).mean(axis=1),
        )


def priced_margins(prices: np.ndarray) -> np.ndarray:
    """The goal difference that each row's chances of a home and an away win imply."""
    z = ndtri(prices) @ [0.5, -0.5]
    return MARGIN_SPREAD * z * (1 + CURVATURE * z**2)


def _prices(timeline: Timeline) -> np.ndarray:
    odds = timeline.outside.odds.sort(pl.col("bookmaker").replace_strict(BOOKMAKERS, range(len(BOOKMAKERS))))
    matches = timeline.corpus.matches.select("match_id")
    best = matches.join(odds.unique("match_id", keep="first"), on="match_id", how="left", maintain_order="left")
    return best.select("p_home", "p_away").to_numpy()
