"""The terms that all matches share: where each stands in the filter, and what is believed of it at first.

They are the signs' weights, `FIXED`, and then each competition's extra home advantage and its level. A cup's level is
that of the clubs which are known only from it.
"""

from typing import TypeVar

import numpy as np
import polars as pl

from pm_pipeline.compiled import inner
from pm_pipeline.forecasting.outlook import ORDINARY_HOME_ADVANTAGE
from pm_pipeline.names import fold
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.levels import Levels
from pm_pipeline.ratings.models.impact.signs import SIGNS

Number = TypeVar("Number", np.ndarray, int)

# Means and standard deviations, in goals per 90 for a whole team.
FIXED = {
    "home_advantage": (ORDINARY_HOME_ADVANTAGE, 0.12),
    "red_card_1": (-1.2, 0.3),
    "red_card_2": (-0.5, 0.4),
    "red_card_3": (0.0, 0.4),
    "home_in_prices": (0.0, 0.03),
    "promoted": (-0.25, 0.15),
}
EXTRA_HOME_SPREAD = 0.06
TIER_GAP, TIER_GAP_DOUBT = 0.6, 0.12  # from one tier down to the next
COUNTRY_SPREAD, TIER_SPREAD, LEAGUE_SPREAD, CUP_SPREAD = 0.55, 0.15, 0.7, 0.9
USUAL_TIER = 1.5  # of a league whose tier is not known

AT = {name: len(SIGNS) + number for number, name in enumerate(FIXED)}
HOME_ADVANTAGE, FIRST_RED_CARD, HOME_IN_PRICES, PROMOTED = (
    AT[name] for name in ("home_advantage", "red_card_1", "home_in_prices", "promoted")
)
FIRST_OF_COMPETITIONS = len(SIGNS) + len(FIXED)
USUAL_RED_CARD = FIXED["red_card_1"][0]


@inner
def extra_home_term(competition: Number) -> Number:
    return FIRST_OF_COMPETITIONS + competition


@inner
def level_term(levels: Levels, competition: Number) -> Number:
    return (FIRST_OF_COMPETITIONS + len(levels.shared)) // 2 + competition


def first_levels(timeline: Timeline) -> Levels:
    places, competitions = timeline.derived(league_places), len(timeline.competitions)
    is_placed, country = places["tier"].is_not_null().to_numpy(), places["country"].to_numpy()
    steps_down = places["tier"].fill_null(USUAL_TIER).to_numpy() - USUAL_TIER
    is_league = timeline.matches.is_league[np.unique(timeline.matches.competition, return_index=True)[1]]
    level_spreads = np.select([is_placed, is_league], [TIER_SPREAD, LEAGUE_SPREAD], CUP_SPREAD)
    priors = [*((sign.weight, sign.doubt) for sign in SIGNS.values()), *FIXED.values()]
    priors += [(0.0, EXTRA_HOME_SPREAD)] * competitions
    priors += zip(-TIER_GAP * steps_down, level_spreads, strict=True)
    means, spreads = np.array(priors).T.copy()
    covariance, levels = np.diag(spreads**2), slice(len(means) - competitions, None)
    covariance[levels, levels] += COUNTRY_SPREAD**2 * (is_placed & (country[:, None] == country))
    covariance[levels, levels] += TIER_GAP_DOUBT**2 * np.outer(steps_down, steps_down)
    return Levels.of(means, covariance, len(timeline.club_ids))


def league_places(timeline: Timeline) -> pl.DataFrame:
    """The `country` and `tier` of each competition, or NULL."""
    places = timeline.competitions.to_frame("league").join(
        timeline.outside.leagues, on="league", how="left", maintain_order="left"
    )
    return places.with_columns(
        country=pl.Series([name and (fold(name) or name) for name in places["country"]], dtype=pl.String)
    )
