"""Proportional hazards for goals, by time, lead and manpower, blind to the strength of the teams."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

from pm_pipeline.stints.corpus import Corpus

CUT = 3  # leads and differences in manpower beyond this are alike
STATES = np.arange(-CUT, CUT + 1)
# Each half's last minute holds its stoppage time, and so has a rate of its own.
BIN_EDGES = np.array([0, 15, 30, 44, 45, 60, 75, 89, 90])
BINS = len(BIN_EDGES) - 1
VENUES = (1, -1, 0)  # home, away, neutral
MOST_MATCHES = 20_000  # of each feed

# What is assumed before any data, with the weight of a few matches: goals per side and minute, and log ratios.
DEFAULT_RATES = np.array([0.011, 0.013, 0.014, 0.035, 0.015, 0.0155, 0.0155, 0.07])
DEFAULT_HOME, DEFAULT_MAN_UP, DEFAULT_MAN_DOWN, DEFAULT_RED_CARDS = 0.13, 0.5, -0.55, 0.0011
PRIOR_MATCHES = 60
LEAGUE_PRIOR_GOALS = 120


@dataclass(frozen=True, eq=False)
class Hazards:
    goals: np.ndarray  # per minute for one side, by venue, time bin, its lead and its extra players
    red_cards: np.ndarray  # per minute for one side, by time bin
    league_factors: dict[str, tuple[float, float, float]]  # on `goals`, by venue
    matches: int


def fit_hazards(corpus: Corpus) -> Hazards:
    corpus = corpus.only("stints", "goals", "dismissals").latest(MOST_MATCHES)
    leagues = corpus.matches["league"].unique().sort()
    minutes, goals = _exposure(corpus, leagues)
    rates = _regress(minutes.sum(axis=0), goals.sum(axis=0))
    scored, expected = (each.sum(axis=(2, 3, 4)) + LEAGUE_PRIOR_GOALS for each in (goals, minutes * rates))
    red_cards = np.histogram(corpus.dismissals["clock"].to_numpy(), BIN_EDGES)[0]
    prior_minutes = 2 * PRIOR_MATCHES * np.diff(BIN_EDGES)
    return Hazards(
        rates,
        (red_cards + DEFAULT_RED_CARDS * prior_minutes) / (minutes.sum(axis=(0, 1, 3, 4)) + prior_minutes),
        {league: tuple(factors) for league, factors in zip(leagues, (scored / expected).tolist(), strict=True)},
        corpus.matches.height,
    )


def state_changes(corpus: Corpus) -> pl.DataFrame:
    """The kick-off and each goal or change of players, with the state before and after it."""
    starts = corpus.stints.select("match_id", "stint", "manpower", clock="start_clock", goal=0)
    goals = corpus.goals.select(
        "match_id", "stint", "clock", goal=pl.when(pl.col("side") == "home").then(1).otherwise(-1)
    )
    return (
        pl.concat([starts, goals], how="diagonal")
        .sort("match_id", "stint", pl.col("goal") != 0, "clock", "goal")
        .with_columns(pl.col("manpower").forward_fill(), lead=pl.col("goal").cum_sum().over("match_id"))
    )


def _exposure(corpus: Corpus, leagues: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Minutes played and goals scored in normal time, by league, venue, time bin, lead and extra players."""
    spells = (
        state_changes(corpus)
        .with_columns(
            until=pl.col("clock").shift(-1).over("match_id").fill_null(90),
            next_goal=pl.col("goal").shift(-1).over("match_id").fill_null(0),
        )
        .join(corpus.matches.select("match_id", "league", "is_neutral"), on="match_id", maintain_order="left")
    )
    start, until = spells["clock"].to_numpy()[:, None], spells["until"].to_numpy()[:, None]
    in_bins = (np.minimum(until, BIN_EDGES[1:]) - np.maximum(start, BIN_EDGES[:-1])).clip(0)
    ends_in_bin = (until > BIN_EDGES[:-1]) & (until <= BIN_EDGES[1:])
    league = np.searchsorted(leagues.to_numpy(), spells["league"].to_numpy())
    minutes, goals = np.zeros((2, len(leagues), len(VENUES), BINS, len(STATES), len(STATES)))
    for venue, sign in enumerate((1, -1)):
        lead, men = ((sign * spells[name].to_numpy()).clip(-CUT, CUT) + CUT for name in ("lead", "manpower"))
        cell = (league, np.where(spells["is_neutral"].to_numpy(), 2, venue), slice(None), lead, men)
        np.add.at(minutes, cell, in_bins)  # type: ignore[arg-type]
        np.add.at(goals, cell, ends_in_bin & (spells["next_goal"].to_numpy() == sign)[:, None])  # type: ignore[arg-type]
    return minutes, goals


def _regress(minutes: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """A Poisson regression of the cells' goals, which is the likelihood of hazards constant within bins."""
    from sklearn.linear_model import PoissonRegressor  # it takes a second, and most refits fit no hazards

    venue, time_bin, lead, men = np.array(list(product(VENUES, range(BINS), STATES, STATES))).T
    steps = [men >= 1, (men - 1).clip(0), men <= -1, (-men - 1).clip(0)]
    design = np.column_stack(
        [*steps, venue, *(time_bin == each for each in range(BINS)), *(lead == each for each in STATES if each)]
    )
    default = DEFAULT_RATES[time_bin] * np.exp(
        DEFAULT_HOME * venue + np.where(men > 0, DEFAULT_MAN_UP, DEFAULT_MAN_DOWN) * np.sqrt(np.abs(men))
    )
    prior = np.diff(BIN_EDGES)[time_bin] * 0.5 ** (np.abs(lead) + np.abs(men))
    prior *= 2 * 90 * PRIOR_MATCHES / prior.sum()
    exposure = minutes.ravel() + prior
    model = PoissonRegressor(alpha=0, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    estimates = model.fit(design.astype(float), (goals.ravel() + prior * default) / exposure, exposure).coef_
    # In a small sample, chance must not make a lost player an advantage.
    estimates[:2], estimates[2:4] = estimates[:2].clip(min=0), estimates[2:4].clip(max=0)
    return np.exp(design @ estimates).reshape(minutes.shape)
