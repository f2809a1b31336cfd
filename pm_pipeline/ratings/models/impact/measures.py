"""A player on one day, from what was known before it: their signs, and the parts of their rating."""

import numpy as np

from pm_pipeline.compiled import Record, inner
from pm_pipeline.feeds.positions import KEEPERS_PEAK_LATER
from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.models.impact.careers import newness, on_off, output, share_of_minutes
from pm_pipeline.ratings.models.impact.levels import level_of
from pm_pipeline.ratings.models.impact.opinions import FIFA, VALUE, opinion
from pm_pipeline.ratings.models.impact.signs import KEEPER, NUMBER, OFFENCE_SHARES, OUTPUTS, PARTS, SIGNS
from pm_pipeline.ratings.models.impact.state import State
from pm_pipeline.ratings.models.impact.terms import level_term
from pm_pipeline.spans import YEAR_DAYS

USUAL_AGE, YOUNGEST, OLDEST = 27.0, 16.0, 42.0
USUAL_SHARE = 0.65
HIGH_VALUE = 1.0  # in log euros over their role's usual
PRICE_SURPRISE_NOISE = 0.025  # the variance of one match's
LEAST_CARRIED, MOST_CARRIED = 0.2, 1.0
XG, XG_SET_UP, GOALS, SAVES = range(len(OUTPUTS))
FORMER_CLUB, LEAGUE_PART, CLUB_PART, OFFENCE = (
    NUMBER["former_club"],
    PARTS.index("league"),
    PARTS.index("club"),
    len(PARTS),
)
PART_OF = np.array([PARTS.index(sign.part) for sign in SIGNS.values()])
OWN_OFFENCE = np.array([sign.offence for sign in SIGNS.values()])


@inner
def match_noise(state: State) -> float:
    """The variance of one match's performance."""
    errors = state.squared_errors
    return (errors[0, 0] + errors[1, 0]) / (errors[0, 1] + errors[1, 1])


@inner
def carried(state: State) -> float:
    """The share of a club's level that belongs to its players, and goes with them."""
    return min(max(state.levels.shared[FORMER_CLUB], LEAST_CARRIED), MOST_CARRIED)


@inner
def standing(state: State, club: int) -> float:
    """A club's level over its league's, for one player."""
    league = state.levels.shared[level_term(state.levels, state.clubs[club].league)]
    return (level_of(state.levels, club) - league) / TEAM_SIZE


@inner
def measure_signs(state: State, player: Record, role_number: int, signal: float, day: int, signs: Record) -> None:
    """Fill in the `signs`."""
    club, role = state.clubs[player.club], state.roles[role_number]
    is_keeper, attack = role_number == KEEPER, OFFENCE_SHARES[role_number] - 0.5
    age = (day - player.birth_day) / YEAR_DAYS - KEEPERS_PEAK_LATER * is_keeper
    age = USUAL_AGE if np.isnan(age) else min(max(age, YOUNGEST), OLDEST)
    when_fit = share_of_minutes(player, club, 0) - USUAL_SHARE
    value, is_valued = opinion(player, role, club, VALUE, day), club.has_opinions[VALUE]
    signs.share_when_fit = when_fit
    signs.recent_share = share_of_minutes(player, club, 1) - USUAL_SHARE
    signs.keeper_share = when_fit * is_keeper
    signs.attacker_share = when_fit * attack
    signs.newcomer = newness(player)
    signs.xg = output(player, role, XG, day)
    signs.xg_set_up = output(player, role, XG_SET_UP, day)
    signs.goals = output(player, role, GOALS, day)
    signs.years_under_21 = max(21 - age, 0.0)
    signs.years_under_25 = max(25 - age, 0.0)
    signs.years_over_29 = max(age - 29, 0.0)
    signs.years_over_33 = max(age - 33, 0.0)
    signs.value = value
    signs.high_value = max(value - HIGH_VALUE, 0.0)
    signs.keeper_value = value * is_keeper
    signs.attacker_value = value * attack
    signs.age_at_a_value = (age - USUAL_AGE) * is_valued
    signs.no_value = is_valued and np.isnan(player.opinions[VALUE])
    signs.fifa = 0.0 if is_valued else opinion(player, role, club, FIFA, day)
    signs.prices_on_off = on_off(player, 1, PRICE_SURPRISE_NOISE)[0]
    signs.on_off = on_off(player, 0, match_noise(state))[0]
    signs.saves = output(player, role, SAVES, day)
    signs.signal = signal
    signs.former_club = player.former_club


@inner
def measure_parts(
    state: State,
    player: Record,
    role: int,
    signs: np.ndarray,
    club_standing: float,
    extra_goals: float,
    parts: np.ndarray,
) -> None:
    """Fill in each of `PARTS` and then offence, on the filter's own scale. `extra_goals` are the club's."""
    levels, share = state.levels, OFFENCE_SHARES[role]
    league = levels.shared[level_term(levels, state.clubs[player.club].league)]
    former = levels.shared[level_term(levels, player.former_league)]
    for part in range(OFFENCE):
        parts[part] = 0.0
    parts[LEAGUE_PART] = (league + player.of_former_league * (former - league)) / TEAM_SIZE
    parts[CLUB_PART] = carried(state) * club_standing
    # A club whose matches hold few goals owes more of its level to its defence, and so to its defenders.
    style = carried(state) * extra_goals / TEAM_SIZE
    parts[OFFENCE] = share * (parts[LEAGUE_PART] + parts[CLUB_PART] + style)
    parts[CLUB_PART] += (2 * share - 1) * style
    for sign in range(len(signs)):
        worth = signs[sign] * levels.shared[sign]
        parts[PART_OF[sign]] += worth
        parts[OFFENCE] += worth * (share if np.isnan(OWN_OFFENCE[sign]) else OWN_OFFENCE[sign])
