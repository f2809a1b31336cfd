"""Each appearance, with what the player and their side did during it."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.results import Results
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.signs import KEEPER
from pm_pipeline.ratings.models.impact.terms import FIXED

OUTPUTS = ("xg", "xg_set_up", "goals", "saves")


class Spells(NamedTuple):
    """In order of match and side."""

    match: np.ndarray
    side: np.ndarray
    player: np.ndarray
    club: np.ndarray
    place: np.ndarray
    is_start: np.ndarray
    is_international: np.ndarray
    nineties: np.ndarray
    margin: np.ndarray  # their side's performance less the other's, with dismissals allowed for
    outputs: np.ndarray  # by spell and kind
    exposures: np.ndarray  # the nineties in which each kind could be counted

    @classmethod
    def of(cls, timeline: Timeline, targets: Targets, results: Results) -> "Spells":
        on, stints = timeline.appearances, timeline.stints

        def while_on(by_stint: np.ndarray) -> np.ndarray:
            running = np.vstack([[0, 0], np.nan_to_num(by_stint).cumsum(axis=0)])
            return running[on.last + 1, on.side] - running[on.first, on.side]

        has_shots = results.has_shots[on.match]
        is_counted = np.column_stack([has_shots, has_shots, ~has_shots, has_shots & (on.place == KEEPER)])
        outputs = np.column_stack(
            [targets.own_xg, targets.assisted_xg, on.goals, while_on((targets.xg - stints.goals)[:, ::-1])]
        )
        spells = cls(
            on.match,
            on.side,
            on.player,
            timeline.matches.clubs[on.match, on.side],
            on.place,
            on.first == timeline.starts[on.match],
            timeline.matches.is_international[on.match],
            on.nineties,
            while_on(np.outer(even_margins(timeline, results), [1, -1])),
            outputs * is_counted,
            on.nineties[:, None] * is_counted,
        )
        return spells.take(np.argsort(2 * on.match + on.side, kind="stable"))

    def take(self, rows: np.ndarray | slice) -> "Spells":
        return Spells(*(each[rows] for each in self))


def even_margins(timeline: Timeline, results: Results) -> np.ndarray:
    """By stint, the home side's margin as it would have been with even numbers."""
    stints = timeline.stints
    return results.by_stint @ [1, -1] + FIXED["red_card_1"][0] * np.sign(stints.manpower) * stints.nineties
