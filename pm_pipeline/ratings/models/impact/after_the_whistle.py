"""The second half of a match day: learning from the performances and the prices."""

import numpy as np

from pm_pipeline.compiled import Record, inner
from pm_pipeline.ratings.design.results import XG_SHARE
from pm_pipeline.ratings.models.impact import careers
from pm_pipeline.ratings.models.impact.levels import observe, observe_term
from pm_pipeline.ratings.models.impact.measures import SAVES
from pm_pipeline.ratings.models.impact.signs import NUMBER
from pm_pipeline.ratings.models.impact.state import State
from pm_pipeline.ratings.models.impact.terms import FIRST_RED_CARD, HOME_IN_PRICES, USUAL_RED_CARD

# Standard deviations in goals per 90, for a whole team.
MATCH_DRIFT, PRICED_DRIFT = 0.012, 0.025
PRICE_NOISE, SAVES_NOISE = 0.11, 1.15
MARKET_REACTION = 0.02  # the next price moves by this much of the surprise in a match
SAVES_SIGN = NUMBER["saves"]


@inner
def learn_saves(state: State, spells: np.ndarray) -> None:
    """From goals against xG, since a performance is mostly xG and cannot show a save."""
    information, evidence = 1e-12, 0.0
    for at in range(len(spells)):
        spell = spells[at]
        if spell.is_start and spell.counts[SAVES]:
            keeper = state.players[spell.player]
            usual, record = careers.usual_output(state.roles[keeper.last_role], SAVES), keeper.last_signs[SAVES_SIGN]
            information += spell.nineties * record**2
            evidence += record * (spell.outputs[SAVES] - spell.nineties * usual)
    observe_term(state.levels, SAVES_SIGN, evidence / information, SAVES_NOISE**2 / information)


@inner
def size_up(state: State, match: Record, outlook: Record) -> None:
    """Before any of the day's matches has moved the levels."""
    outlook.noise = state.squared_errors[match.has_shots, 0] / state.squared_errors[match.has_shots, 1]
    outlook.even_performance = match.performance
    for card in range(len(match.men_short)):
        outlook.even_performance -= match.men_short[card] * state.levels.shared[FIRST_RED_CARD + card]


@inner
def learn_levels(state: State, match: Record, terms: np.ndarray, outlook: Record) -> None:
    levels, home, away, is_priced = state.levels, match.clubs[0], match.clubs[1], not np.isnan(match.priced_margin)
    if is_priced:
        levels.variances[home] += PRICED_DRIFT**2
        levels.variances[away] += PRICED_DRIFT**2
        terms[HOME_IN_PRICES] = match.has_home
        observe(levels, terms, home, away, match.priced_margin, PRICE_NOISE**2)
        terms[HOME_IN_PRICES] = 0.0
    for card in range(len(match.men_short)):
        terms[FIRST_RED_CARD + card] = match.men_short[card]
    terms[SAVES_SIGN] *= 1 - XG_SHARE * match.has_shots
    observe(levels, terms, home, away, match.performance, outlook.noise / match.nineties)
    reaction = MARKET_REACTION * (outlook.even_performance - match.priced_margin) if is_priced else 0.0
    for club, toward in ((home, 1), (away, -1)):
        levels.offsets[club] += toward * reaction
        levels.variances[club] += MATCH_DRIFT**2
    error = outlook.even_performance - outlook.margin
    state.squared_errors[match.has_shots, 0] += error**2 / (1 / match.nineties + outlook.variance / outlook.noise)
    state.squared_errors[match.has_shots, 1] += 1


@inner
def record_match(state: State, match: Record, spells: np.ndarray, expected: float, surprises: np.ndarray) -> None:
    """How each club and player did against the margin that was `expected`: on the pitch, and in the price."""
    on_the_pitch = match.nineties * (match.performance - match.men_short[0] * USUAL_RED_CARD - expected)
    is_priced = not np.isnan(match.priced_margin)
    in_the_price = match.priced_margin - expected if is_priced else 0.0
    for side in range(2):
        club, toward = state.clubs[match.clubs[side]], 1 - 2 * side
        club.surprises[0, 0] += toward * on_the_pitch
        club.surprises[0, 1] += match.nineties
        club.surprises[1, 0] += toward * in_the_price
        club.surprises[1, 1] += is_priced
    for at in range(len(spells)):
        spell = spells[at]
        player, toward = state.players[spell.player], 1 - 2 * spell.side
        if player.club == spell.club:
            surprises[0, 0], surprises[0, 1] = spell.margin - toward * spell.nineties * expected, spell.nineties
            surprises[1, 0], surprises[1, 1] = toward * in_the_price * spell.is_start, is_priced and spell.is_start
            careers.record_for_club(player, state.clubs[spell.club], spell, surprises, match.day)
        careers.record_spell(player, state.roles, spell, match.day)
    for side in range(2):
        state.clubs[match.clubs[side]].matches += 1
