"""What two elevens lead one to expect of a match. The backtest and `predict` both forecast through it."""

from typing import NamedTuple

import numpy as np

FEWEST_ORDINARY_GOALS = 1


class Outlook(NamedTuple):
    """Each is by match, or one number for all."""

    edge: np.ndarray  # the home side's expected margin, before the home advantage that all competitions share
    openness: np.ndarray | float = 1.0  # the goals expected, over those of an ordinary match


def edge_between(home: np.ndarray, away: np.ndarray, extra_home_advantage: np.ndarray | float) -> np.ndarray:
    """From each eleven's offence plus defence, and its competition's own home advantage (0 on neutral ground)."""
    return home - away + extra_home_advantage


def openness_of(
    home: np.ndarray, away: np.ndarray, extra_goals: np.ndarray | float, ordinary_goals: np.ndarray | float
) -> np.ndarray:
    """From each eleven's offence minus defence, and its competition's goals beyond those of an ordinary match."""
    return 1 + (home + away + extra_goals) / np.maximum(ordinary_goals, FEWEST_ORDINARY_GOALS)
