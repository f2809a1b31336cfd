"""What to expect of a player before looking at how his team did with him on the pitch.

The weights are goals per 90 for one unit of each sign. They are fixed, from forecasts of later matches:
learned inside the window they come out far too large, because a winning side keeps its line-up.
"""

from typing import NamedTuple

import numpy as np

from pm_pipeline.indices import largest
from pm_pipeline.ratings.design.arrays import UNKNOWN_POSITION
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.sample import Sample

SHARE_OF_MINUTES = 0.11
SHARE_OF_XG, SHARE_OF_CHANCES_MADE, SHARE_OF_GOALS = 0.45, 0.8, 0.7  # goals count only where there are no shots
PROMOTED_CLUB = -0.3  # for the whole team, against its new league
AGE_CURVE, PEAK_AGE, AGE_UNIT = -0.01, 27, 5
# A thin record is blended with an ordinary one: this many matches, or this much of the team's output.
ORDINARY_MATCHES, ORDINARY_SHARE, ORDINARY_XG, ORDINARY_GOALS = 6, 0.3, 8, 25
MATCHES_UNTIL_GONE = 20  # after this many of his club's matches without him, he may have left


class Prior(NamedTuple):
    """The arrays are by player, against the others at his club."""

    means: np.ndarray
    standing: np.ndarray  # his share of the minutes
    of_newcomer: float = 0.0
    of_promoted_club: float = 0.0


def priors(sample: Sample) -> tuple[Prior, Prior]:
    """For offence plus defence, and for offence minus defence: what shots and goals say is all offence."""
    timeline, targets, window, hierarchy = sample.timeline, sample.targets, sample.window, sample.hierarchy
    if timeline.team_size == 1:
        nothing = np.zeros(len(hierarchy.players))
        return Prior(nothing, nothing, of_promoted_club=PROMOTED_CLUB), Prior(nothing, nothing)
    on, recency = hierarchy.appearances, hierarchy.recency[hierarchy.appearances.match]
    time = hierarchy.per_player(on.nineties * recency)
    position = usual_positions(hierarchy)

    def over_position(own: np.ndarray, chances: np.ndarray, ordinary: float) -> np.ndarray:
        """His share of `chances`, less that of players in his position."""
        own, chances = hierarchy.per_player(own * recency), hierarchy.per_player(chances * recency)
        usual = np.bincount(position, own) / np.bincount(position, chances).clip(1e-9)
        return (own - usual[position] * chances) / (chances + ordinary)

    def team_while_on(by_stint: np.ndarray) -> np.ndarray:
        running = np.vstack([[0, 0], np.nan_to_num(by_stint[window.stints]).cumsum(axis=0)])
        return running[on.last + 1, on.side] - running[on.first, on.side]

    def within_club(values: np.ndarray) -> np.ndarray:
        return values - hierarchy.own_shares @ (hierarchy.club_time.T @ values / hierarchy.club_time.sum(axis=0))

    lacks_shots, team_xg = np.isnan(targets.xg[window.stints][on.first, 0]), team_while_on(targets.xg)
    attacking = (
        SHARE_OF_XG * over_position(targets.own_xg[timeline.appearances_in(window)], team_xg, ORDINARY_XG)
        + SHARE_OF_CHANCES_MADE
        * over_position(targets.assisted_xg[timeline.appearances_in(window)], team_xg, ORDINARY_XG)
        + SHARE_OF_GOALS
        * over_position(on.goals * lacks_shots, team_while_on(timeline.stints.goals) * lacks_shots, ORDINARY_GOALS)
    )
    share = (time + ORDINARY_MATCHES * ORDINARY_SHARE) / (_time_available(hierarchy) + ORDINARY_MATCHES)
    usual_share = np.bincount(position, time * share) / np.bincount(position, time).clip(1e-9)
    off_peak = (
        ((window.day - timeline.birth_day[hierarchy.players]) / 365.25).clip(15, 42) - PEAK_AGE
    ) ** 2 / AGE_UNIT**2
    is_aged = ~np.isnan(off_peak)
    ageing = np.nan_to_num(off_peak - (np.average(off_peak[is_aged], weights=time[is_aged]) if is_aged.any() else 0))
    standing = share - usual_share[position]
    total = SHARE_OF_MINUTES * standing + AGE_CURVE * ageing + attacking
    newcomer = SHARE_OF_MINUTES * (ORDINARY_SHARE - np.average(share, weights=time))
    standing = within_club(standing)
    return Prior(within_club(total), standing, float(newcomer), PROMOTED_CLUB), Prior(within_club(attacking), standing)


def usual_positions(hierarchy: Hierarchy) -> np.ndarray:
    on, count = hierarchy.appearances, UNKNOWN_POSITION + 1
    time = on.nineties * np.where(on.position == UNKNOWN_POSITION, 1e-6, 1)
    return (
        np.bincount(on.player * count + on.position, time, len(hierarchy.players) * count)
        .reshape(-1, count)
        .argmax(axis=1)
    )


def _time_available(hierarchy: Hierarchy) -> np.ndarray:
    """His clubs' recent matches from his first for each to his last, and on to now at his latest club."""
    on, clubs = hierarchy.appearances, hierarchy.matches.clubs.ravel()
    order, side = np.argsort(clubs, kind="stable"), 2 * on.match + on.side
    length = np.repeat(largest(on.match, on.nineties) * hierarchy.recency, 2)
    after = np.empty(len(clubs))  # one running clock through each club's matches in turn
    after[order] = length[order].cumsum()
    spells, spell = np.unique(on.player * len(hierarchy.clubs) + clubs[side], return_inverse=True)
    player, club = np.divmod(spells, len(hierarchy.clubs))
    last, first = largest(spell, after[side]), after.max() - largest(spell, after.max() - (after - length)[side])
    since = (largest(clubs, after)[club] - last).clip(max=MATCHES_UNTIL_GONE) * (hierarchy.latest_club[player] == club)
    return np.bincount(player, last - first + since)
