"""What the filter reads, as records: each match, each appearance in it, and each published opinion."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import Records, records
from pm_pipeline.ratings.design.arrays import Appearances, Targets
from pm_pipeline.ratings.design.results import Results
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.opinions import published_opinions
from pm_pipeline.ratings.models.impact.signal import Signal
from pm_pipeline.ratings.models.impact.signs import KEEPER
from pm_pipeline.ratings.models.impact.terms import USUAL_RED_CARD
from pm_pipeline.ratings.scoring import Scoring

SUBSTITUTES = 2


class Facts(NamedTuple):
    days: np.ndarray  # each match day's first match, and then the number of matches
    matches: Records
    spells: Records  # by match, in three groups: the home starters, the away starters and the substitutes
    published: Records

    @classmethod
    def of(cls, timeline: Timeline, targets: Targets) -> "Facts":
        results, matches = targets.derived(Results.of, timeline), timeline.matches
        on = timeline.appearances
        group = 3 * on.match + np.where(on.first == timeline.starts[on.match], on.side, SUBSTITUTES)
        ends = np.append(0, np.bincount(group, minlength=3 * len(matches.day)).cumsum())
        by_match = records(
            **{name: each for name, each in matches._asdict().items() if name != "goals"},
            spells=ends[
                3 * np.arange(len(matches.day))[:, None] + np.arange(4)
            ],  # where each group begins, and the end
            nineties=results.nineties,
            has_shots=results.has_shots.astype(int),
            performance=results.performance @ [1, -1],
            men_short=results.men_short,
            priced_margin=results.priced_margin,
            extra_goals=targets.derived(Scoring.of, timeline).before[:, :2],
        )
        spells = _spells(timeline, targets, results).take(np.argsort(group, kind="stable"))
        return cls(results.days, by_match, spells, timeline.derived(published_opinions))


def even_margins(timeline: Timeline, results: Results) -> np.ndarray:
    """By stint, the home side's margin as it would have been with even numbers."""
    stints = timeline.stints
    return results.by_stint @ [1, -1] + USUAL_RED_CARD * np.sign(stints.manpower) * stints.nineties


def _spells(timeline: Timeline, targets: Targets, results: Results) -> Records:
    on, matches = timeline.appearances, timeline.matches
    has_shots = results.has_shots[on.match]
    counts = np.column_stack([has_shots, has_shots, ~has_shots, has_shots & (on.place == KEEPER)])
    saves = _while_on(on, (targets.xg - timeline.stints.goals)[:, ::-1])
    return records(
        nineties=on.nineties,
        margin=_while_on(on, np.outer(even_margins(timeline, results), [1, -1])),
        outputs=np.column_stack([targets.own_xg, targets.assisted_xg, on.goals, saves]) * counts,
        signal=timeline.derived(Signal.of).before(on.player, matches.day[on.match]),
        match=on.match.astype(np.int32),
        player=on.player.astype(np.int32),
        club=matches.clubs[on.match, on.side].astype(np.int32),
        side=on.side.astype(np.int8),
        place=on.place.astype(np.int8),
        counts=counts,  # whether each of the outputs could be counted
        is_start=on.first == timeline.starts[on.match],
        is_international=matches.is_international[on.match],
    )


def _while_on(on: Appearances, by_stint_and_side: np.ndarray) -> np.ndarray:
    running = np.vstack([[0, 0], np.nan_to_num(by_stint_and_side).cumsum(axis=0)]).ravel()
    return running[2 * (on.last + 1) + on.side] - running[2 * on.first + on.side]
