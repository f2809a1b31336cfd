"""How days of matches change what `impact` believes. It forecasts all of a day's matches before it learns from any."""

import numpy as np

from pm_pipeline.compiled import compiled, inner
from pm_pipeline.ratings.models.impact import careers, opinions, seasons
from pm_pipeline.ratings.models.impact.after_the_whistle import learn_levels, learn_saves, record_match, size_up
from pm_pipeline.ratings.models.impact.before_kick_off import forecast, line_up, rate_starters, transfer, weigh_eleven
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.scratch import Beliefs, Scratch
from pm_pipeline.ratings.models.impact.state import State


@compiled
def play(
    state: State, facts: Facts, days: np.ndarray, unread: int, until: int, beliefs: Beliefs, scratch: Scratch
) -> None:
    """Play a stretch of the facts' `days`, and read the opinions from row `unread` up to the day `until`."""
    for number in range(len(days) - 1):
        first, stop = days[number], days[number + 1]
        today, outlooks = facts.matches[first:stop], beliefs.matches[first:stop]
        unread = opinions.read_before(state, facts.published, unread, today[0].day)
        seasons.let_time_pass(state, today[0].day - facts.matches[max(first - 1, 0)].day)
        _forecast(state, today, facts.spells, outlooks, beliefs.starters, scratch)
        _learn(state, today, facts.spells, outlooks, scratch)
    opinions.read_before(state, facts.published, unread, until)


@inner
def _forecast(
    state: State, today: np.ndarray, spells: np.ndarray, outlooks: np.ndarray, rated: np.ndarray, scratch: Scratch
) -> None:
    for competition in range(len(state.members)):
        scratch.is_new_league[competition] = not state.members[competition]
    for at in range(len(today)):
        match = today[at]
        for side in range(2):
            line_up(state, match, side, spells[match.spells[side] : match.spells[side + 1]], scratch.is_new_league)
    for number in range(today[0].spells[0], today[-1].spells[-1]):
        if spells[number].is_start:
            transfer(state, spells[number])
    for at in range(len(today)):
        match, terms = today[at], scratch.terms[at]
        for term in range(len(terms)):
            terms[term] = 0.0
        for side in range(2):
            first, stop = match.spells[side], match.spells[side + 1]
            weigh_eleven(state, match, side, spells[first:stop], terms, scratch)
            if state.knows_players:
                rate_starters(state, match, side, spells[first:stop], rated[first:stop], scratch.parts)
        forecast(state, match, terms, outlooks[at])


@inner
def _learn(state: State, today: np.ndarray, spells: np.ndarray, outlooks: np.ndarray, scratch: Scratch) -> None:
    todays_spells = spells[today[0].spells[0] : today[-1].spells[-1]]
    learn_saves(state, todays_spells)
    for at in range(len(today)):
        size_up(state, today[at], outlooks[at])
    for at in range(len(today)):
        learn_levels(state, today[at], scratch.terms[at], outlooks[at])
    for at in range(len(todays_spells)):
        transfer(state, todays_spells[at])
    for at in range(len(today)):
        match = today[at]
        its_spells = spells[match.spells[0] : match.spells[-1]]
        record_match(state, match, its_spells, outlooks[at].but_for_on_off, scratch.surprises)
        for side in range(2):
            starters = spells[match.spells[side] : match.spells[side + 1]]
            opinions.note_eleven(state, state.clubs[match.clubs[side]], starters, match.day)
    for role in range(len(state.roles)):
        careers.forget_old_outputs(state.roles[role])
        opinions.close_day(state.roles[role])
