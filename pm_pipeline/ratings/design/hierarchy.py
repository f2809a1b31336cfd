"""Who played for which club, and which club in which league, within one window of matches."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pm_pipeline.indices import largest, renumber
from pm_pipeline.ratings.design.arrays import Appearances, Matches
from pm_pipeline.ratings.design.timeline import Timeline, Window

RECENCY_HALF_LIFE_DAYS = 365.0


@dataclass(frozen=True)
class Hierarchy:
    """Players and clubs are numbered within the window."""

    players: np.ndarray  # their numbers in the timeline
    clubs: np.ndarray
    first_match: int
    matches: Matches
    appearances: Appearances  # with players, matches and stints numbered within the window
    recency: np.ndarray  # by match
    latest_club: np.ndarray  # by player; a national team only if their club is never seen
    latest_league: np.ndarray  # by club: the competition's number in the timeline, or -1 if it played in no league

    @classmethod
    def of(cls, timeline: Timeline, window: Window) -> "Hierarchy":
        matches = Matches(*(each[window.matches] for each in timeline.matches))
        on = Appearances(*(each[timeline.appearances_in(window)] for each in timeline.appearances))
        (players, player), (clubs, club) = renumber(on.player), renumber(matches.clubs)
        first_match, first_stint = window.matches.start, window.stints.start
        on = on._replace(
            player=player, match=on.match - first_match, first=on.first - first_stint, last=on.last - first_stint
        )
        lateness = np.arange(len(player)) + len(player) * ~matches.is_international[on.match]
        latest = largest(player, lateness) % len(player)
        last_in_league = largest(club.ravel(), np.repeat((np.arange(len(club)) + 1) * matches.is_league, 2))
        return cls(
            players,
            clubs,
            first_match,
            matches._replace(clubs=club),
            on,
            timeline.decay(window, RECENCY_HALF_LIFE_DAYS),
            club[on.match[latest], on.side[latest]],
            np.append(-1, matches.competition)[last_in_league],
        )

    def per_player(self, by_appearance: np.ndarray) -> np.ndarray:
        return np.bincount(self.appearances.player, by_appearance, len(self.players))

    @cached_property
    def minutes(self) -> np.ndarray:
        return 90 * self.per_player(self.appearances.nineties)

    @cached_property
    def groups(self) -> np.ndarray:
        """By club: those that matches or shared players connect have one number, from 1 for the largest."""
        on, clubs = self.appearances, self.matches.clubs
        club, latest = clubs.ravel()[2 * on.match + on.side], self.latest_club[on.player]
        has_moved = club != latest
        links = np.hstack([clubs.T, [club[has_moved], latest[has_moved]]])
        return comparison_groups(links, len(self.clubs), np.arange(len(self.clubs)))


def comparison_groups(links: np.ndarray, clubs: int, counted: np.ndarray) -> np.ndarray:
    """By club, from 1 for the group with the most `counted` clubs. Each column of `links` joins two numbers.

    A number from `clubs` up stands for something that clubs can share.
    """
    size = max(clubs, links.max() + 1)
    ends = np.divmod(np.unique_values(links[0] * size + links[1]), size)
    graph = sparse.coo_array((np.ones(len(ends[0])), ends), (size, size))
    labels = connected_components(graph, directed=False)[1][:clubs]
    sizes = np.bincount(labels[counted], minlength=labels.max() + 1)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels] + 1
