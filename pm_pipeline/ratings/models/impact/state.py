"""All that `impact` believes on one day: the levels, and a record of each player, club and role."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import Records
from pm_pipeline.ratings.design.arrays import PLACES
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.levels import Levels
from pm_pipeline.ratings.models.impact.signs import OPINIONS, OUTPUTS, SIGNS
from pm_pipeline.ratings.models.impact.terms import first_levels

USUAL_OPINIONS = (np.log(3e6), 73.0)  # until starters have been seen
FIRST_NOISE, FIRST_NOISE_MATCHES = (2.6, 1.2), 100  # a match's variance, without shots and with them
# On the pitch and in the prices: how far the side beat expectation, and over how many matches.
SURPRISES_SHAPE = (2, 2)

PLAYER = np.dtype(
    [
        ("birth_day", float),
        ("club", int),  # -1 before their first match
        ("has_club", bool),  # or it is a national team
        ("is_late", bool),  # they first came into a side that was already settled
        ("last_day", float),
        ("nineties", float),
        ("time_in_place", float, len(PLACES)),
        ("former_club", float),  # how far their earlier clubs stood above this one, each within its league
        ("former_league", int),
        ("of_former_league", float),  # how much of its level they still bring
        ("played", float, 2),  # of their club's matches, when fit and lately
        ("available", float, 2),
        ("outputs", float, len(OUTPUTS)),
        ("exposures", float, len(OUTPUTS)),  # the nineties in which each output could be counted
        ("on", float, SURPRISES_SHAPE),
        ("off", float, SURPRISES_SHAPE),
        ("club_surprises_seen", float, SURPRISES_SHAPE),
        ("club_matches_seen", float),
        ("opinions", float, len(OPINIONS)),
        ("opinion_days", float, len(OPINIONS)),
        ("last_role", int),  # this and the next two are as of their latest start
        ("last_started_for", int),
        ("last_signs", float, len(SIGNS)),
    ],
    align=True,
)
CLUB = np.dtype(
    [
        ("league", int),  # or the cup that it is known from; -1 before its first match
        ("season", int),
        ("last_day_in_season", float),
        ("matches", float),
        ("surprises", float, SURPRISES_SHAPE),
        ("has_opinions", np.int8, len(OPINIONS)),
        ("usual_opinions", float, len(OPINIONS)),
        ("usual_eleven", float, len(SIGNS)),
    ],
    align=True,
)
ROLE = np.dtype(
    [
        ("outputs", float, len(OUTPUTS)),
        ("exposures", float, len(OUTPUTS)),
        ("usual_opinions", float, len(OPINIONS)),
        ("starts", float, len(OPINIONS)),
        ("opinions_today", float, len(OPINIONS)),
    ]
)


class State(NamedTuple):
    """Without `knows_players` it is `club`, which sees only what others thought of each club's recent elevens."""

    knows_players: bool
    levels: Levels
    players: Records
    clubs: Records
    roles: Records
    members: np.ndarray  # by competition, the clubs that are known from it
    squared_errors: np.ndarray  # of the matches without shots and with them: the sum, and how many

    @classmethod
    def at_first(cls, timeline: Timeline, knows_players: bool) -> "State":
        players, clubs, roles = (
            np.zeros(len(names), layout).view(np.recarray)
            for names, layout in ((timeline.player_ids, PLAYER), (timeline.club_ids, CLUB), (PLACES, ROLE))
        )
        players.birth_day, players.club, players.last_started_for, players.opinions = timeline.birth_day, -1, -1, np.nan
        clubs.league, clubs.season, clubs.last_day_in_season = -1, -1, -np.inf
        roles.usual_opinions, roles.starts = USUAL_OPINIONS, 1
        members, errors = np.zeros(len(timeline.competitions)), FIRST_NOISE_MATCHES * np.c_[FIRST_NOISE, [1, 1]]
        return cls(knows_players, first_levels(timeline), players, clubs, roles, members, errors)
