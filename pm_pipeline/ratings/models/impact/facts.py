"""What the filter reads, as records: each match, each appearance in it, and each published opinion."""

from typing import NamedTuple

import numpy as np

from pm_pipeline.compiled import Records, compiled, records
from pm_pipeline.ratings.design.arrays import Appearances, Targets
from pm_pipeline.ratings.design.results import Results
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.opinions import published_opinions
from pm_pipeline.ratings.models.impact.signal import Signal
from pm_pipeline.ratings.models.impact.signs import KEEPER, OUTPUTS
from pm_pipeline.ratings.models.impact.terms import USUAL_RED_CARD
from pm_pipeline.ratings.scoring import Scoring

SUBSTITUTES = 2
SPELL = np.dtype(
    [
        *((name, float) for name in ("nineties", "margin", "signal")),
        ("outputs", float, len(OUTPUTS)),
        *((name, np.int32) for name in ("match", "player", "club")),
        *((name, np.int8) for name in ("side", "place", "is_start", "is_international")),
        ("counts", np.int8, len(OUTPUTS)),  # whether each of the outputs could be counted
    ],
    align=True,
)


class Facts(NamedTuple):
    days: np.ndarray  # each match day's first match, and then the number of matches
    matches: Records
    spells: Records  # by match, in three groups: the home starters, the away starters and the substitutes
    published: Records

    @classmethod
    def of(cls, timeline: Timeline, targets: Targets) -> "Facts":
        results, matches = targets.derived(Results.of, timeline), timeline.matches
        order, ends = timeline.derived(_in_groups)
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
        on, spells = timeline.appearances, np.zeros(len(order), SPELL).view(np.recarray)
        margins = _running(np.outer(even_margins(timeline, results), [1, -1]))
        saves = _running((targets.xg - timeline.stints.goals)[:, ::-1])
        _fill(spells, order, on, by_match, margins, saves, targets.own_xg, targets.assisted_xg)
        if timeline.outside.signal.height:
            spells.signal = timeline.derived(Signal.of).before(on.player, matches.day[on.match])[order]
        return cls(results.days, by_match, spells, timeline.derived(published_opinions))


def even_margins(timeline: Timeline, results: Results) -> np.ndarray:
    """By stint, the home side's margin as it would have been with even numbers."""
    stints = timeline.stints
    return results.by_stint @ [1, -1] + USUAL_RED_CARD * np.sign(stints.manpower) * stints.nineties


def _in_groups(timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """The appearance behind each spell, and where the groups begin."""
    on = timeline.appearances
    group = 3 * on.match + np.where(on.first == timeline.starts[on.match], on.side, SUBSTITUTES)
    ends = np.append(0, np.bincount(group, minlength=3 * len(timeline.matches.day)).cumsum())
    return np.argsort(group, kind="stable"), ends


def _running(by_stint_and_side: np.ndarray) -> np.ndarray:
    return np.vstack([[0, 0], np.nan_to_num(by_stint_and_side).cumsum(axis=0)])


@compiled
def _fill(
    spells: Records,
    order: np.ndarray,
    on: Appearances,
    matches: Records,
    margins: np.ndarray,
    saves: np.ndarray,
    own_xg: np.ndarray,
    assisted_xg: np.ndarray,
) -> None:
    for at, row in enumerate(order):
        spell, match, side = spells[at], matches[on.match[row]], on.side[row]
        first, stop, has_shots = on.first[row], on.last[row] + 1, match.has_shots == 1
        spell.match, spell.player, spell.club, spell.side = on.match[row], on.player[row], match.clubs[side], side
        spell.is_start, spell.is_international = at < match.spells[SUBSTITUTES], match.is_international
        spell.nineties, spell.place = on.nineties[row], on.place[row]
        spell.margin = margins[stop, side] - margins[first, side]
        counts = has_shots, has_shots, not has_shots, has_shots and spell.place == KEEPER
        outputs = own_xg[row], assisted_xg[row], on.goals[row], saves[stop, side] - saves[first, side]
        for kind in range(len(outputs)):
            spell.counts[kind], spell.outputs[kind] = counts[kind], outputs[kind] * counts[kind]
