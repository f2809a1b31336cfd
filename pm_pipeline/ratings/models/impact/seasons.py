"""Which league each club is in, and what happens to the levels between one match day and the next."""

import numpy as np

from pm_pipeline.ratings.design.arrays import Matches
from pm_pipeline.ratings.models.impact.levels import Levels
from pm_pipeline.ratings.models.impact.terms import AT, Terms

# Standard deviations in goals per 90, for a whole team. A pair is without outside opinions, and with them.
NEW_CLUB, NEW_CUP_CLUB, PROMOTED_CLUB = np.array([0.5, 0.28]), 0.8, 0.25
SUMMER_DRIFT, HOME_DRIFT_PER_YEAR, LEAGUE_DRIFT_PER_YEAR = 0.1, 0.06, 0.04
LEAGUE_GIVEN_OPINIONS = 0.15
SUMMER_KEPT, PROMOTED_KEPT = np.array([0.93, 0.9]), 0.3  # of a club's level over its league's
BREAK_DAYS = 30


class Seasons:
    def __init__(self, terms: Terms, clubs: int) -> None:
        self.terms, self.day = terms, 0
        self.league, self.season = np.full((2, clubs), -1)  # or the cup that a club is known from, and no season
        self._last_in_season = np.full(clubs, -np.inf)

    def reach(self, levels: Levels, today: Matches, has_opinions: np.ndarray) -> None:
        """Let the time pass until today, and begin any new club or season. `has_opinions` is by club."""
        if (begun := np.unique(self.league[self.league >= 0])).size:
            drifting = np.r_[AT["home_advantage"], self.terms.level(begun)]
            drifts = np.r_[HOME_DRIFT_PER_YEAR, np.full(len(begun), LEAGUE_DRIFT_PER_YEAR)]
            levels.covariance[drifting, drifting] += (today.day[0] - self.day) / 365.25 * drifts**2
        self.day = today.day[0]
        clubs, season = today.clubs, today.season[:, None]
        # A match in another competition, such as a play-off, begins no season while the club's own goes on.
        is_free = (self.league[clubs] == today.competition[:, None]) | (
            self.day - self._last_in_season[clubs] > BREAK_DAYS
        )
        is_new_season = today.is_league[:, None] & (self.season[clubs] != season) & is_free
        match, side = np.nonzero((self.league[today.clubs] < 0) | is_new_season)
        if len(match):
            self._begin(levels, today, match, side, has_opinions[today.clubs[match, side]].astype(int))
        self._last_in_season[clubs[self.season[clubs] == season]] = self.day

    def _begin(
        self, levels: Levels, today: Matches, match: np.ndarray, side: np.ndarray, has_opinions: np.ndarray
    ) -> None:
        clubs, is_promoted = today.clubs[match, side], today.is_promoted[match, side]
        competition, in_league, is_new = today.competition[match], today.is_league[match], self.season[clubs] < 0
        # A club that has changed leagues reverts toward the middle of the two.
        of_league = np.eye(self.terms.size)[self.terms.level(0) :]
        usual = (
            of_league[competition] + of_league[np.where(is_new | is_promoted, competition, self.league[clubs])]
        ) / 2
        usual[:, AT["promoted"]] = is_promoted
        kept = np.select([is_new, is_promoted], [0, PROMOTED_KEPT], SUMMER_KEPT[has_opinions])
        shock = np.select(
            [~in_league, is_promoted, is_new], [NEW_CUP_CLUB, PROMOTED_CLUB, NEW_CLUB[has_opinions]], SUMMER_DRIFT
        )
        levels.revert(clubs, usual, kept, shock)
        # Opinions place a new league among the others, and leave little to its own level.
        if len(placed := np.setdiff1d(competition[in_league & (has_opinions > 0)], self.league)):
            levels.observe_shared(of_league[placed], 0 * placed, np.full(len(placed), LEAGUE_GIVEN_OPINIONS**2))
        self.league[clubs], self.season[clubs] = competition, np.where(in_league, today.season[match], -1)
