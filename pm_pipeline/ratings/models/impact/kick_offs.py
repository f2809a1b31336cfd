"""Each starter's impact as it stood at kick-off, which knows nothing of that day's matches or of any later."""

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.models.impact.replay import Variant
from pm_pipeline.ratings.sample import Sample

AVERAGE_DAYS = 365  # a rating is against the average starter of so many days before it


def starter_ratings(sample: Sample, coming: Window) -> pl.DataFrame:
    """`STARTER_RATINGS`, of the matches that follow the sample."""
    timeline, replay = sample.timeline, sample.derived(Variant(knows_players=True))
    first_match = timeline.matches.day.searchsorted(sample.window.day - AVERAGE_DAYS)
    rows = slice(*timeline.appearances.match.searchsorted([first_match, coming.matches.stop]))
    spells = replay.facts.spells[rows]
    starters = np.flatnonzero(spells.is_start)
    match, rated = spells.match.take(starters), replay.beliefs(coming).starters[rows].take(starters, axis=0)
    days, running = timeline.matches.day[match], np.vstack([[0, 0], rated.cumsum(axis=0)])
    wanted = slice(match.searchsorted(coming.matches.start), None)
    first, stop = days.searchsorted(days[wanted] - AVERAGE_DAYS + 1), days.searchsorted(days[wanted])
    # The very first matches have only their own starters to go by.
    own_match = [match.searchsorted(match[wanted], end) for end in ("left", "right")]
    first, stop = np.where(first == stop, own_match, [first, stop])
    rating, offence = (rated[wanted] - (running[stop] - running[first]) / (stop - first)[:, None]).T
    return pl.DataFrame(
        {
            "match_id": timeline.corpus.matches["match_id"].gather(match[wanted]),
            "side": pl.Series(SIDES).gather(spells.side[starters[wanted]]),
            "player_id": timeline.player_ids.gather(spells.player[starters[wanted]]),
            "rating": rating,
            "offence": offence,
            "defence": rating - offence,
        }
    )
