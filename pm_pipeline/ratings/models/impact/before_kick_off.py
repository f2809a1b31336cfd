"""The first half of a match day: who starts, what they are worth, and so what to expect of each match."""

import numpy as np

from pm_pipeline.compiled import Record, inner
from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.models.impact import careers, opinions, seasons
from pm_pipeline.ratings.models.impact.levels import expect
from pm_pipeline.ratings.models.impact.measures import OFFENCE, USUAL_SHARE, measure_parts, measure_signs, standing
from pm_pipeline.ratings.models.impact.scratch import Scratch
from pm_pipeline.ratings.models.impact.signs import NUMBER, OF_SQUADS, SIGN_COUNT, SIGNS
from pm_pipeline.ratings.models.impact.state import State
from pm_pipeline.ratings.models.impact.terms import HOME_ADVANTAGE, extra_home_term, level_term

SIGNING_DRIFT = 0.025  # a standard deviation in goals per 90, for a whole team
OLD_NEWS = np.array([{"opinion": 1, "prior": 0.5}.get(sign.part, 0) for sign in SIGNS.values()])  # of a sign's change
ON_OFF_SIGNS = (NUMBER["on_off"], NUMBER["prices_on_off"])


@inner
def line_up(state: State, match: Record, side: int, starters: np.ndarray, is_new_league: np.ndarray) -> None:
    """Find the starters' roles, and begin the club's season if this is a new one."""
    club = state.clubs[match.clubs[side]]
    for at in range(len(starters)):
        player = state.players[starters[at].player]
        player.last_role = careers.usual_role(player, int(starters[at].place))
    opinions.cover(state, club, starters)
    if seasons.begins_season(club, match):
        if is_new_league[match.competition] and match.is_league and seasons.has_opinions(club):
            seasons.place_league(state, match.competition)
            is_new_league[match.competition] = False
        seasons.begin_season(state, match, side)
    if club.season == match.season:
        club.last_day_in_season = match.day


@inner
def transfer(state: State, spell: Record) -> None:
    """If the player is new to the club."""
    player = state.players[spell.player]
    if careers.is_move(player, spell):
        step_down = standing(state, player.club) - standing(state, spell.club) if player.has_club else 0.0
        careers.join(player, spell, state.clubs, step_down)
        state.levels.variances[spell.club] += SIGNING_DRIFT**2


@inner
def weigh_eleven(
    state: State, match: Record, side: int, starters: np.ndarray, terms: np.ndarray, scratch: Scratch
) -> None:
    """Add a side to the match's `terms`, and note its eleven as part of what is usual for the club."""
    club, toward, eleven = state.clubs[match.clubs[side]], 1 - 2 * side, scratch.eleven
    for sign in range(SIGN_COUNT):
        eleven[sign] = 0.0
    for at in range(len(starters)):
        player, named = state.players[starters[at].player], scratch.named_signs[0]
        measure_signs(state, player, player.last_role, starters[at].signal, match.day, named)
        _discount_old_news(state, player, match.clubs[side], scratch.signs, named.share_when_fit + USUAL_SHARE)
        for sign in range(SIGN_COUNT):
            eleven[sign] += scratch.signs[sign]
        # A player brings the level of their former league, which links the two.
        brought = toward * player.of_former_league / TEAM_SIZE * state.knows_players
        terms[level_term(state.levels, player.former_league)] += brought
        terms[level_term(state.levels, state.clubs[player.club].league)] -= brought
    for sign in range(SIGN_COUNT):
        usual = club.usual_eleven[sign] if club.matches else eleven[sign]
        club.usual_eleven[sign] = usual + opinions.CLUB_PACE * (eleven[sign] - usual)
        terms[sign] += toward * (eleven[sign] if state.knows_players else usual * OF_SQUADS[sign])


@inner
def rate_starters(
    state: State, match: Record, side: int, starters: np.ndarray, found: np.ndarray, parts: np.ndarray
) -> None:
    """Fill in each one's rating and offence."""
    of_side = standing(state, match.clubs[side])
    for at in range(len(starters)):
        player = state.players[starters[at].player]
        of_club = of_side if player.club == match.clubs[side] else standing(state, player.club)
        measure_parts(state, player, player.last_role, player.last_signs, of_club, match.extra_goals[side], parts)
        found[at, 0], found[at, 1] = 0.0, parts[OFFENCE]
        for part in range(OFFENCE):
            found[at, 0] += parts[part]


@inner
def forecast(state: State, match: Record, terms: np.ndarray, outlook: Record) -> None:
    """Once both elevens are in the `terms`."""
    terms[HOME_ADVANTAGE] = terms[extra_home_term(match.competition)] = match.has_home
    outlook.margin, outlook.variance = expect(state.levels, terms, match.clubs[0], match.clubs[1])
    outlook.but_for_on_off = outlook.margin
    for sign in ON_OFF_SIGNS:
        outlook.but_for_on_off -= terms[sign] * state.levels.shared[sign]


@inner
def _discount_old_news(state: State, player: Record, club: int, signs: np.ndarray, share: float) -> None:
    """A player's signs change largely through matches that have moved their club's level already."""
    share *= player.last_started_for == club
    for sign in range(SIGN_COUNT):
        known = OLD_NEWS[sign] * share * (signs[sign] - player.last_signs[sign])
        state.levels.loadings[club, sign] -= known * (state.knows_players or OF_SQUADS[sign])
        state.clubs[club].usual_eleven[sign] += known
        player.last_signs[sign] = signs[sign]
    player.last_started_for = club
