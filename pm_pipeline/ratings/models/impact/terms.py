"""The terms that all matches share: where each stands in the filter, and what is believed of it at first."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl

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
RED_CARDS = slice(AT["red_card_1"], AT["red_card_3"] + 1)


@dataclass(frozen=True)
class Terms:
    """The signs' weights, `FIXED`, and then each competition's extra home advantage and its level.

    A cup's level is that of the clubs which are known only from it.
    """

    competitions: int

    @property
    def size(self) -> int:
        return self.level(self.competitions)

    def extra_home(self, competition: Number) -> Number:
        return len(SIGNS) + len(FIXED) + competition

    def level(self, competition: Number) -> Number:
        return self.extra_home(self.competitions + competition)

    def at_first(self, timeline: Timeline) -> Levels:
        places = league_places(timeline)
        is_placed, country = places["tier"].is_not_null().to_numpy(), places["country"].to_numpy()
        steps_down = places["tier"].fill_null(USUAL_TIER).to_numpy() - USUAL_TIER
        is_league = timeline.matches.is_league[np.unique(timeline.matches.competition, return_index=True)[1]]
        priors = [*((sign.weight, sign.doubt) for sign in SIGNS.values()), *FIXED.values()]
        priors += [(0.0, EXTRA_HOME_SPREAD)] * self.competitions
        priors += zip(
            -TIER_GAP * steps_down,
            np.select([is_placed, is_league], [TIER_SPREAD, LEAGUE_SPREAD], CUP_SPREAD),
            strict=True,
        )
        means, spreads = np.array(priors).T.copy()
        covariance, levels = np.diag(spreads**2), slice(self.level(0), None)
        covariance[levels, levels] += COUNTRY_SPREAD**2 * (is_placed & (country[:, None] == country))
        covariance[levels, levels] += TIER_GAP_DOUBT**2 * np.outer(steps_down, steps_down)
        clubs = len(timeline.club_ids)
        return Levels(means, covariance, np.zeros(clubs), np.zeros((clubs, self.size)), np.zeros(clubs))


def league_places(timeline: Timeline) -> pl.DataFrame:
    """The `country` and `tier` of each competition, or NULL."""
    places = timeline.competitions.to_frame("league").join(
        timeline.outside.leagues, on="league", how="left", maintain_order="left"
    )
    return places.with_columns(
        country=pl.Series([name and (fold(name) or name) for name in places["country"]], dtype=pl.String)
    )
