"""Which clubs `impact` can compare: those that matches, moves or a country connect."""

from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.hierarchy import comparison_groups
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.terms import league_places
from pm_pipeline.ratings.sample import Sample


class Ties(NamedTuple):
    """Each has three rows: the match that first made a tie, and its two ends."""

    of_clubs: np.ndarray  # with a club, or with a country, which is numbered after the clubs
    of_players: np.ndarray  # a club, and one who has played for it

    @classmethod
    def of(cls, timeline: Timeline) -> "Ties":
        matches, on, numbers = timeline.matches, timeline.appearances, np.arange(len(timeline.matches.day))
        countries = timeline.derived(league_places)["country"].rank("dense").fill_null(0).to_numpy().astype(int)
        country = countries[matches.competition]
        in_countries = np.stack([numbers, matches.clubs[:, 0], len(timeline.club_ids) + country])[:, country > 0]
        return cls(
            _firsts(*np.hstack([[numbers, *matches.clubs.T], in_countries])),
            _firsts(on.match, matches.clubs[on.match, on.side], on.player),
        )


def club_groups(sample: Sample, club_of_player: np.ndarray) -> np.ndarray:
    """By club of the timeline, a number from 1."""
    timeline, known = sample.timeline, sample.window.matches.stop
    of_clubs, (clubs, players) = (each[1:, : each[0].searchsorted(known)] for each in timeline.derived(Ties.of))
    links = np.hstack([of_clubs, [clubs, club_of_player[players]]])
    return comparison_groups(links, len(timeline.club_ids), sample.hierarchy.clubs)


def _firsts(match: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    ties = pl.DataFrame({"match": match, "one": one, "other": other}).group_by("one", "other").min()
    return ties.select("match", "one", "other").sort("match").to_numpy().T
