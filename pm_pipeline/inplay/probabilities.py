"""The chance of each result from every game state, worked backwards from the final whistle."""

from functools import lru_cache

import numpy as np
import polars as pl

from pm_pipeline.compiled import compiled
from pm_pipeline.inplay.hazards import BIN_EDGES, BINS, CUT, STATES, Hazards
from pm_pipeline.inplay.schema import INPLAY

LARGEST_LEAD = 10
LEADS = np.arange(-LARGEST_LEAD, LARGEST_LEAD + 1)
LARGEST_PUBLISHED_LEAD = 5
SERIES_TERMS = 10


@lru_cache(maxsize=256)  # each season of a league asks again
def result_chances(hazards: Hazards, league: str, is_neutral: bool) -> np.ndarray:
    """Home win, draw and away win, by minute, home lead and home manpower.

    The state is a Markov chain with generator Q, so one minute earlier the chances are exp(Q) times these.
    """
    factors = hazards.league_factors.get(league, (1.0, 1.0, 1.0))
    cut_lead = LEADS.clip(-CUT, CUT) + CUT
    home, away = (hazards.goals[venue][:, cut_lead] * factors[venue] for venue in ((2, 2) if is_neutral else (0, 1)))
    chances = np.zeros((91, len(LEADS), len(STATES), 3))
    chances[90] = np.column_stack([LEADS > 0, LEADS == 0, LEADS < 0])[:, None]
    by_minute = np.arange(BINS).repeat(np.diff(BIN_EDGES))
    home, away, red_cards = (
        np.ascontiguousarray(each[by_minute]) for each in (home, away[:, ::-1, ::-1], hazards.red_cards)
    )
    _work_backwards(home, away, red_cards, chances, np.zeros((SERIES_TERMS, *chances.shape[1:])))
    return chances.clip(0, 1)


@compiled
def _work_backwards(
    home: np.ndarray, away: np.ndarray, red_cards: np.ndarray, chances: np.ndarray, series: np.ndarray
) -> None:
    """By the series for exp(Q). At the largest lead or manpower, a further move changes nothing."""
    _, leads, states, results = chances.shape
    for minute in range(len(chances) - 2, -1, -1):
        for order in range(len(series)):
            last = series[order - 1]
            for lead, men, result in np.ndindex(leads, states, results):
                if order:
                    same = last[lead, men, result]
                    term = home[minute, lead, men] * (last[min(lead + 1, leads - 1), men, result] - same)
                    term += away[minute, lead, men] * (last[max(lead - 1, 0), men, result] - same)
                    term += red_cards[minute] * (last[lead, min(men + 1, states - 1), result] - same)
                    term += red_cards[minute] * (last[lead, max(men - 1, 0), result] - same)
                    term /= order
                else:
                    term = chances[minute + 1, lead, men, result]
                series[order, lead, men, result] = term
                chances[minute, lead, men, result] += term


def chances_at(hazards: Hazards, moments: pl.DataFrame) -> pl.DataFrame:
    """Add the three chances to rows with `league`, `is_neutral`, `clock`, `lead` and `manpower`."""
    clock = moments["clock"].to_numpy()
    clock = np.where(clock > 90, clock - 30, clock)  # extra time is played like the last half hour
    minute = np.minimum(clock.astype(int), 89)
    part = (clock - minute)[:, None]
    lead = moments["lead"].to_numpy().clip(-LARGEST_LEAD, LARGEST_LEAD) + LARGEST_LEAD
    men = moments["manpower"].to_numpy().clip(-CUT, CUT) + CUT
    found = np.empty((moments.height, 3))
    places = moments.with_row_index().group_by("league", "is_neutral").agg("index")
    for league, is_neutral, indices in zip(*places, strict=True):
        chances, rows = result_chances(hazards, league, is_neutral), indices.to_numpy()
        now, next_minute = (chances[minute[rows] + step, lead[rows], men[rows]] for step in (0, 1))
        found[rows] = (1 - part[rows]) * now + part[rows] * next_minute
    return moments.with_columns(p_home=found[:, 0], p_draw=found[:, 1], p_away=found[:, 2])


def inplay_table(hazards: Hazards, matches: pl.DataFrame) -> pl.DataFrame:
    """`INPLAY`, on neutral ground for a competition that is mostly played there."""
    states = matches.group_by("league").agg(is_neutral=pl.col("is_neutral").mean() > 0.5).sort("league")
    leads = range(-LARGEST_PUBLISHED_LEAD, LARGEST_PUBLISHED_LEAD + 1)
    for name, values in {"clock": range(91), "lead": leads, "manpower": STATES}.items():
        states = states.join(pl.DataFrame({name: values}), how="cross", maintain_order="left_right")
    return INPLAY.conform(chances_at(hazards, states).rename({"clock": "minute", "lead": "goal_difference"}))
