"""What two sides lead one to expect of a match. The backtest and `predict` both forecast through it."""

from typing import NamedTuple

import numpy as np

ORDINARY_GOALS, ORDINARY_HOME_ADVANTAGE = 2.65, 0.33  # per match
MARGIN_SPREAD = 1.55  # of a match's goal difference around its expectation

Number = np.ndarray | float  # by match, or one for all
POINTS = np.array([[3, 0], [1, 1], [0, 3]])  # by result and side


class Outlook(NamedTuple):
    edge: Number  # the home side's expected margin, less the ordinary home advantage
    openness: Number = 1.0  # the goals expected, over those of an ordinary match


def edge_of(margin: Number, has_home: Number, variance: Number) -> Number:
    """From the expected goal difference. Doubt about it, as between leagues, moves the chances toward even."""
    return margin / np.sqrt(1 + variance / MARGIN_SPREAD**2) - ORDINARY_HOME_ADVANTAGE * has_home


def openness_of(home: Number, away: Number, competition: Number) -> Number:
    """From the goals beyond the ordinary that the two clubs' matches, and the competition's, tend to hold."""
    return 1 + (home + away + competition) / ORDINARY_GOALS
