"""Playing many made-up matches at once. Arrays run over matches, then the two sides."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pm_pipeline.simulation.leagues import SQUAD, Squads

FORMATION = {"GK": 1, "DF": 4, "MF": 4, "FW": 2}
SUBSTITUTED, SENT_OFF = np.array([4, 8, 10]), np.array([1, 2, 3, 5, 6, 7, 9])  # places in the eleven
RED_CARD_CHANCE = 0.1
GOALS_PER_SIDE = 1.4
SELECTION_NOISE = 0.3  # against a player's standing in the squad, which is only partly their ability
SHOOTING = np.array([0, 1, 1, 1, 1, 3, 3, 3, 3, 7, 7]) / 30
# Share of shots, and the range of distances in metres, and log-odds a + b ln(distance).
SHOT_TYPES = {
    "open_play": (0.79, (6, 30), (3.2, -2.1)),
    "header": (0.155, (4, 15), (2.4, -2.2)),
    "free_kick": (0.043, (19, 33), (3.4, -1.9)),
    "penalty": (0.012, (11, 11), (1.15, 0.0)),
}


class Changes(NamedTuple):
    """For each place in each eleven: who starts, who replaces them (or -1), and the minute (or 91)."""

    starters: np.ndarray
    entrants: np.ndarray
    minutes: np.ndarray


def pick_teams(squads: Squads, clubs: np.ndarray, rng: np.random.Generator) -> Changes:
    standing = squads.total / squads.plan.player_spread / 2 + rng.normal(size=len(squads.total))
    members = squads.members[clubs]
    favour = standing[members] + rng.gumbel(0, SELECTION_NOISE, members.shape)
    starters, reserves = [], []
    for position, places in FORMATION.items():
        order = np.argsort(-favour[..., position == SQUAD], axis=-1)
        ranked = np.take_along_axis(members[..., position == SQUAD], order, axis=-1)
        starters.append(rng.permuted(ranked[..., :places], axis=-1))
        reserves.append(ranked[..., places])
    eleven = np.concatenate(starters, axis=-1)
    entrants, minutes = np.full(eleven.shape, -1), np.full(eleven.shape, 91)
    entrants[..., SUBSTITUTED] = np.stack(reserves[1:], axis=-1)
    minutes[..., SUBSTITUTED] = rng.triangular(46, 75, 90, (*clubs.shape, 3))
    match, side = np.nonzero(rng.random(clubs.shape) < RED_CARD_CHANCE)
    minutes[match, side, rng.choice(SENT_OFF, len(match))] = rng.triangular(5, 70, 90, len(match))
    return Changes(eleven, entrants, minutes)


def take_shots(squads: Squads, clubs: np.ndarray, teams: Changes, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Shots arrive minute by minute, at the rate that gives each side its expected goals."""
    plan, lead, taken = squads.plan, np.zeros(clubs.shape), []
    mean_xg = _draw_shots(200_000, np.random.default_rng(0))["xg"].mean()
    offence, defence = (np.append((squads.total + sign * squads.style) / 2, 0) for sign in (1, -1))
    for minute in range(1, 91):
        on_pitch = np.where(teams.minutes < minute, teams.entrants, teams.starters)
        edge = plan.red_card_effect * (on_pitch < 0).sum(axis=-1) + squads.coaches[clubs]
        edge[:, 0] += plan.home_advantage
        made, stopped = offence[on_pitch].sum(axis=-1) + edge / 2, defence[on_pitch].sum(axis=-1) + edge / 2
        rate = GOALS_PER_SIDE + made - stopped[:, ::-1] - 0.25 * plan.is_unruly * np.sign(lead)
        counts = rng.poisson(rate.clip(0.05) / 90 / mean_xg)
        match, side = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), 2)
        shots = _draw_shots(len(match), rng)
        shots["goal"] = rng.random(len(match)) < shots.pop("xg")
        shooters = on_pitch[match, side, rng.choice(11, len(match), p=SHOOTING)]
        np.add.at(lead, (match, side), shots["goal"])
        np.subtract.at(lead, (match, 1 - side), shots["goal"])
        taken.append(shots | {"match": match, "side": side, "player": shooters, "minute": np.full(len(match), minute)})
    return {name: np.concatenate([shots[name] for shots in taken]) for name in taken[0]}


def _draw_shots(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    shares, ranges, log_odds = map(np.array, zip(*SHOT_TYPES.values(), strict=True))
    kind = rng.choice(len(shares), count, p=shares)
    distance = rng.uniform(*ranges[kind].T)
    bearing = rng.uniform(-0.8, 0.8, count) * (log_odds[kind, 1] != 0)
    return {
        "type": np.array(list(SHOT_TYPES))[kind],
        "x": (1 - distance * np.cos(bearing) / 105).round(3),
        "y": (0.5 + distance * np.sin(bearing) / 68).round(3),
        "xg": expit(log_odds[kind, 0] + log_odds[kind, 1] * np.log(distance)),
    }
