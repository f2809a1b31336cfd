"""Who played for which club, and which club in which league, within one window of matches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pm_pipeline.indices import largest, renumber
from pm_pipeline.ratings.design.arrays import Appearances, Matches
from pm_pipeline.ratings.design.timeline import Timeline, Window

MEMORY_HALF_LIFE_DAYS = 365.0
PULL_TO_NEW_CLUB = 20.0  # in matches: that a club signed a player says something before he has played
NATIONAL_TEAM_WEIGHT = 0.01  # it stands in only for a player whose club we never see


@dataclass(frozen=True)
class Hierarchy:
    """Players, clubs and levels are numbered within the window.

    A level is a league, or the clubs that we know only from one cup: its number in the timeline is the competition's.
    """

    players: np.ndarray  # their numbers in the timeline
    clubs: np.ndarray
    levels: np.ndarray
    first_match: int
    matches: Matches
    appearances: Appearances  # with players, matches and stints numbered within the window
    recency: np.ndarray  # by match
    club_time: sparse.csr_array  # recent matches, by player and club
    club_levels: sparse.csr_array  # shares, by club and level
    promoted_share: np.ndarray  # by club
    has_league: np.ndarray  # by club
    latest_club: np.ndarray  # by player
    latest_level: np.ndarray  # by club

    @classmethod
    def of(cls, timeline: Timeline, window: Window) -> "Hierarchy":
        matches = Matches(*(each[window.matches] for each in timeline.matches))
        on = Appearances(*(each[timeline.appearances_in(window)] for each in timeline.appearances))
        players, player = renumber(on.player)
        clubs, club = renumber(matches.clubs)
        first_stint = window.stints.start
        on = on._replace(
            player=player,
            match=on.match - window.matches.start,
            first=on.first - first_stint,
            last=on.last - first_stint,
        )
        recency = timeline.decay(window, np.array([MEMORY_HALF_LIFE_DAYS]))[:, 0]
        match = np.repeat(np.arange(len(recency)), 2)
        in_league = matches.is_league[match]
        # A club's level comes from its league matches, or failing those from the first cup that it entered.
        sets_level = in_league.copy()
        first_sides = np.unique(club.ravel(), return_index=True)[1]
        has_league = np.bincount(club.ravel(), in_league) > 0
        sets_level[first_sides[~has_league]] = True
        level_club, level_match = club.ravel()[sets_level], match[sets_level]
        levels, level = renumber(matches.competition[level_match])
        shares = recency[level_match] / np.bincount(level_club, recency[level_match])[level_club]
        time = on.nineties * (recency * np.where(matches.is_international, NATIONAL_TEAM_WEIGHT, 1))[on.match]
        for_club = club[on.match, on.side]
        lateness = np.arange(len(player)) + len(player) * ~matches.is_international[on.match]
        return cls(
            players,
            clubs,
            levels,
            window.matches.start,
            matches._replace(clubs=club),
            on,
            recency,
            sparse.csr_array((time, (player, for_club))),
            sparse.csr_array((shares, (level_club, level))),
            np.bincount(level_club, shares * matches.is_promoted.ravel()[sets_level]),
            has_league,
            for_club[largest(player, lateness) % len(player)],
            level[largest(level_club, np.arange(len(level)))],
        )

    def club_shares(self, players: np.ndarray, now_at: np.ndarray) -> sparse.csr_array:
        """Each player's shares of clubs' levels, if he is now at the given club. A -1 is new to the window."""
        is_known, rows = players >= 0, np.arange(len(players))
        time = self.club_time[players.clip(0)] * is_known[:, None]
        pull = sparse.csr_array((PULL_TO_NEW_CLUB * (now_at >= 0), (rows, now_at.clip(0))), shape=time.shape)
        return sparse.csr_array((time + pull) / (time.sum(axis=1) + PULL_TO_NEW_CLUB)[:, None])

    @cached_property
    def own_shares(self) -> sparse.csr_array:
        return self.club_shares(np.arange(len(self.players)), self.latest_club)

    def per_player(self, by_appearance: np.ndarray) -> np.ndarray:
        return np.bincount(self.appearances.player, by_appearance, len(self.players))

    @cached_property
    def groups(self) -> np.ndarray:
        """By club: those that matches or shared players connect have one number, from 1 for the largest."""
        home, away = self.matches.clubs.T
        met = sparse.csr_array((np.ones(len(home)), (home, away)), shape=(len(self.clubs),) * 2)
        _, labels = connected_components(met + self.club_time.T @ self.club_time, directed=False)
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels] + 1
