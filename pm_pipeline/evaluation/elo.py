"""The Elo baseline, which knows clubs and scores and nothing else."""

import numpy as np

from pm_pipeline.ratings.design.timeline import Timeline

K, HOME_POINTS, POINTS_PER_GOAL = 20, 60, 160


def elo_edges(timeline: Timeline) -> np.ndarray:
    """The home club's lead in Elo before each match, in about goals. A wider win moves the ratings more."""
    matches, points, edges = timeline.matches, [0.0] * len(timeline.club_ids), []
    margins = (matches.goals @ [1, -1]).tolist()
    for (home, away), has_home, margin in zip(matches.clubs.tolist(), matches.has_home.tolist(), margins, strict=True):
        lead = points[home] - points[away]
        edges.append(lead / POINTS_PER_GOAL)
        expected = 1 / (1 + 10 ** (-(lead + HOME_POINTS * has_home) / 400))
        gain = K * max(abs(margin), 1) ** 0.5 * ((margin > 0) + (margin == 0) / 2 - expected)
        points[home] += gain
        points[away] -= gain
    return np.array(edges)
