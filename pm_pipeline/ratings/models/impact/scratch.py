"""The arrays that the filter writes in as it goes, besides its state. Its compiled loops make none of their own."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import Records
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.signs import BY_SIGN, PARTS, SIGN_COUNT
from pm_pipeline.ratings.models.impact.state import SURPRISES_SHAPE, State

# The margin to expect, its variance, the same margin but for on/off, the performance with even numbers, and its noise.
OUTLOOK = np.dtype([(name, float) for name in ("margin", "variance", "but_for_on_off", "even_performance", "noise")])


class Beliefs(NamedTuple):
    """What was believed at each kick-off, on the filter's own scale."""

    matches: Records
    starters: np.ndarray  # by spell: the rating, and its offence

    @classmethod
    def unknown(cls, facts: Facts) -> "Beliefs":
        return cls(np.zeros(len(facts.matches), OUTLOOK).view(np.recarray), np.zeros((len(facts.spells), 2)))


class Scratch(NamedTuple):
    terms: np.ndarray  # by match of the day and shared term
    signs: np.ndarray
    named_signs: np.ndarray  # the same memory, as one record
    eleven: np.ndarray  # the sum of their signs
    parts: np.ndarray
    surprises: np.ndarray
    is_new_league: np.ndarray

    @classmethod
    def of(cls, state: State, facts: Facts) -> "Scratch":
        terms = np.zeros((np.diff(facts.days).max(initial=0), len(state.levels.shared)))
        signs, eleven, is_new_league = (
            np.zeros(SIGN_COUNT),
            np.zeros(SIGN_COUNT),
            np.zeros(len(state.members), dtype=bool),
        )
        return cls(
            terms,
            signs,
            signs.view(BY_SIGN),
            eleven,
            np.zeros(len(PARTS) + 1),
            np.zeros(SURPRISES_SHAPE),
            is_new_league,
        )
