"""Two team-mates: how much of their time they share, and whether they add more together than apart."""

import numpy as np
import polars as pl
from scipy import sparse

from pm_pipeline.indices import ranges
from pm_pipeline.ratings.design.arrays import Appearances
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.schema import PAIRS

FEWEST_MINUTES, FEWEST_CLUBS = 450, 10
INSEPARABLE_OVERLAP = 0.85
LEAST_SPREAD = 0.03  # goals per 90: even if the data shows no synergies, small ones cannot be ruled out


def pairs(
    timeline: Timeline,
    hierarchy: Hierarchy,
    starts: np.ndarray,
    precision: np.ndarray,
    residuals: np.ndarray,
    nineties: np.ndarray,
) -> pl.DataFrame:
    """Synergy is the residual with both, less that with each alone, plus that with neither, shrunk by its noise."""
    on = hierarchy.appearances
    spells, spell = np.unique(
        on.player * len(hierarchy.clubs) + hierarchy.matches.clubs[on.match, on.side], return_inverse=True
    )
    player, club = np.divmod(spells, len(hierarchy.clubs))
    is_on = _is_on(on, spell)
    by_spell = is_on.T.tocsr()

    def together(by_side: np.ndarray) -> sparse.csr_array:
        weighted = sparse.csr_array((by_side.repeat(np.diff(is_on.indptr)), is_on.indices, is_on.indptr), is_on.shape)
        return by_spell @ weighted

    side_club = np.repeat(hierarchy.matches.clubs, np.diff(starts), axis=0).ravel()
    shared = together(np.repeat(90 * nineties, 2)).tocoo()
    minutes = np.bincount(on.player, 90 * on.nineties)
    overlap = shared.data / (minutes[player[shared.row]] + minutes[player[shared.col]] - shared.data)
    is_kept = (shared.row != shared.col) & ((shared.data >= FEWEST_MINUTES) | (overlap >= INSEPARABLE_OVERLAP))
    a, b = shared.row[is_kept], shared.col[is_kept]
    if not len(a):
        return PAIRS.from_rows()

    def cells(by_side: np.ndarray) -> np.ndarray:
        """Sums with both on, the first alone, the second alone, and neither."""
        both, each = together(by_side)[a, b], by_spell @ by_side
        return np.stack(
            [both, each[a] - both, each[b] - both, np.bincount(side_club, by_side)[club[a]] - each[a] - each[b] + both]
        )

    weights = cells(np.repeat(precision, 2)).clip(1e-9)
    means = cells(np.outer(precision * residuals, [1, -1]).ravel()) / weights
    contrast, noise = np.array([1, -1, -1, 1]) @ means, (1 / weights).sum(axis=0)
    variance = _variance_of_synergies(contrast, noise, club[a])
    kept = variance / (variance + noise)
    ids = timeline.player_ids.gather(hierarchy.players)
    found = {
        "player_id": ids.gather(player[a]),
        "partner_id": ids.gather(player[b]),
        "team_id": timeline.club_ids.gather(hierarchy.clubs[club[a]]),
        "minutes": shared.data[is_kept],
        "overlap": overlap[is_kept].round(6),
        "is_inseparable": overlap[is_kept] >= INSEPARABLE_OVERLAP,
        "synergy": kept * contrast,
        "std_error": np.sqrt(kept * noise),
    }
    return PAIRS.conform(pl.DataFrame(found)).sort("player_id", "partner_id", "team_id")


def _is_on(on: Appearances, spell: np.ndarray) -> sparse.csr_array:
    """By stint and side, and by a player's spell at a club. It is long, so its types are small."""
    lengths = on.last - on.first + 1
    sides = 2 * ranges(on.first, lengths).astype(np.int32) + on.side.astype(np.int32).repeat(lengths)
    return sparse.csr_array((np.ones(len(sides), dtype=np.int8), (sides, spell.astype(np.int32).repeat(lengths))))


def _variance_of_synergies(contrast: np.ndarray, noise: np.ndarray, club: np.ndarray) -> float:
    """What the contrasts show beyond their noise and beyond doubt. A club's pairs share their luck."""
    weights = noise**-2 / (noise**-2).sum()
    excess = weights @ (contrast**2 - noise)
    error = np.linalg.norm(np.bincount(club, weights * (contrast**2 - noise - excess)))
    return max(excess - 2 * error if len(np.unique(club)) >= FEWEST_CLUBS else 0, LEAST_SPREAD**2)
