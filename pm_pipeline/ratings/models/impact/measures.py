"""Each player's signs on one day, from what was known before it."""

import numpy as np

from pm_pipeline.ratings.models.impact.careers import Careers
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.opinions import Opinions
from pm_pipeline.ratings.models.impact.signs import KEEPER, OFFENCE_SHARES, SIGNS
from pm_pipeline.ratings.models.impact.spells import OUTPUTS

USUAL_AGE, YOUNGEST, OLDEST, KEEPERS_PEAK_LATER = 27, 16, 42, 2
USUAL_SHARE = 0.65
HIGH_VALUE = 1.0  # in log euros over their role's usual


def measure_signs(
    facts: Facts, careers: Careers, opinions: Opinions, players: np.ndarray, roles: np.ndarray, day: int
) -> np.ndarray:
    """By player and sign."""
    clubs, is_keeper, attack = careers.club[players], roles == KEEPER, OFFENCE_SHARES[roles] - 0.5
    age = ((day - facts.timeline.birth_day[players]) / 365.25 - KEEPERS_PEAK_LATER * is_keeper).clip(YOUNGEST, OLDEST)
    age[np.isnan(age)] = USUAL_AGE
    when_fit, lately = careers.share_of_minutes(players).T - USUAL_SHARE
    (value, fifa), is_valued = opinions.of(players, roles, clubs, day).T, opinions.is_covered[clubs, 0]
    on_off, prices_on_off = careers.on_off(players)[0].T
    found = {
        "share_when_fit": when_fit,
        "recent_share": lately,
        "keeper_share": when_fit * is_keeper,
        "attacker_share": when_fit * attack,
        "newcomer": careers.newness(players),
        **dict(zip(OUTPUTS, careers.output(players, roles, day).T, strict=True)),
        "years_under_21": np.maximum(21 - age, 0),
        "years_under_25": np.maximum(25 - age, 0),
        "years_over_29": np.maximum(age - 29, 0),
        "years_over_33": np.maximum(age - 33, 0),
        "value": value,
        "high_value": np.maximum(value - HIGH_VALUE, 0),
        "keeper_value": value * is_keeper,
        "attacker_value": value * attack,
        "age_at_a_value": (age - USUAL_AGE) * is_valued,
        "no_value": is_valued & np.isnan(opinions.scores[players, 0]),
        "fifa": fifa * ~is_valued,
        "prices_on_off": prices_on_off,
        "on_off": on_off,
        "signal": facts.signal.before(players, day),
        "former_club": careers.former_club[players],
    }
    return np.array([found[name] for name in SIGNS]).T
