"""The signs by which a player is judged, and what each is taken to be worth until the matches say otherwise."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.ratings.design.arrays import PLACES

# How much of a player's general quality, and of their club's, counts as offence. An eleven's add up to about half.
OFFENCE_OF: dict[str | None, float] = {"GK": 0.05, "CB": 0.25, "FB": 0.42, "DM": 0.35, "CM": 0.52, "AM": 0.72}
OFFENCE_OF |= {"W": 0.78, "CF": 0.85, "DF": 0.33, "MF": 0.57, "FW": 0.82, None: 0.545}
OFFENCE_SHARES = np.array([OFFENCE_OF[place] for place in PLACES])
KEEPER = PLACES.index("GK")

OUTPUTS = ("xg", "xg_set_up", "goals", "saves")  # what a player does on the pitch
OPINIONS = ("value", "fifa")  # what others think of them
PARTS = ("league", "club", "prior", "opinion", "own_minutes")


class Sign(NamedTuple):
    part: str  # of the rating
    weight: float  # goals per 90 for one unit
    doubt: float  # the standard deviation of that weight
    offence: float = np.nan  # the share that is offence, if it does not go by their role


SIGNS = {
    "share_when_fit": Sign("prior", 0.08, 0.03),
    "recent_share": Sign("prior", 0.02, 0.03),
    "keeper_share": Sign("prior", 0.0, 0.03),
    "attacker_share": Sign("prior", 0.0, 0.05),
    "newcomer": Sign("prior", 0.0, 0.02),
    "xg": Sign("prior", 0.25, 0.1, 1),
    "xg_set_up": Sign("prior", 0.4, 0.12, 1),
    "goals": Sign("prior", 0.2, 0.1, 1),
    "years_under_21": Sign("prior", -0.003, 0.004),
    "years_under_25": Sign("prior", -0.003, 0.003),
    "years_over_29": Sign("prior", -0.002, 0.003),
    "years_over_33": Sign("prior", -0.002, 0.004),
    "value": Sign("opinion", 0.035, 0.012),
    "high_value": Sign("opinion", 0.0, 0.012),
    "keeper_value": Sign("opinion", 0.0, 0.012),
    "attacker_value": Sign("opinion", 0.0, 0.02),
    "age_at_a_value": Sign("opinion", 0.003, 0.002),
    "no_value": Sign("opinion", -0.04, 0.03),
    "fifa": Sign("opinion", 0.006, 0.003),
    "prices_on_off": Sign("opinion", 0.7, 0.4),
    "on_off": Sign("own_minutes", 0.7, 0.7),
    "saves": Sign("own_minutes", 0.7, 0.4, 0),
    "signal": Sign("own_minutes", 0.0, 0.02),  # a modeller's own, in standard deviations; otherwise always 0
    "former_club": Sign("club", 0.6, 0.25),
}
NUMBER = {name: number for number, name in enumerate(SIGNS)}
BY_SIGN = np.dtype([(name, float) for name in SIGNS])  # a row of numbers, seen as a record
SIGN_COUNT = len(SIGNS)
# Those that owe nothing to results.
OF_SQUADS = np.array([sign.part == "opinion" and name != "prices_on_off" for name, sign in SIGNS.items()])
