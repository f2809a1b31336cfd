"""Chances of starting that add up to an eleven."""

from collections.abc import Collection

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import TEAM_SIZE

STEPS, LONGEST_STEP = 30, 2.0


def filling(chances: np.ndarray, groups: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each group's odds are multiplied by the one number that fills its `places`. A chance of 0 or 1 stays as it is."""
    for _ in range(STEPS):
        filled, slope = (np.bincount(groups, each, len(places)) for each in (chances, chances * (1 - chances)))
        if (
            np.abs(step := ((places - filled) / (slope + 1e-12)).clip(-LONGEST_STEP, LONGEST_STEP)).max(initial=0)
            < 1e-9
        ):
            break
        raised = chances * np.exp(step)[groups]
        chances = raised / (raised + (1 - chances))
    return chances


def as_elevens(chances: np.ndarray, clubs: np.ndarray, is_keeper: np.ndarray, taken: int = 0) -> np.ndarray:
    """For each club, a keeper and ten others, or any eleven if no keeper is known; less the places `taken`."""
    keepers = np.bincount(clubs, is_keeper) > 0
    return filling(chances, 2 * clubs + is_keeper, np.column_stack([TEAM_SIZE - taken - keepers, keepers]).ravel())


def with_team_news(
    squad: pl.DataFrame, starting: Collection[str], out: Collection[str], new_players: int
) -> pl.DataFrame:
    """One club's `chance`, once some are known to start or not to. Their rivals in the same line gain or lose first."""
    is_in, is_out = (squad["player_id"].is_in(list(each)).to_numpy() for each in (starting, out))
    if len(starting) + new_players == TEAM_SIZE:
        return squad.with_columns(chance=1.0 * is_in)
    if not (starting or out or new_players):
        return squad
    lines, before = squad["position"].fill_null("").rank("dense").to_numpy().astype(int), squad["chance"].to_numpy()
    chances = np.select([is_in, is_out], [1, 0], before.clip(max=0.999))
    is_keeper, places = squad["position"].eq_missing("GK").to_numpy(), np.bincount(lines, before)
    has_room = (np.bincount(lines, is_in) < places) & (places < np.bincount(lines, chances > 0))
    chances = filling(chances, lines, np.where(has_room, places, np.bincount(lines, chances)))
    return squad.with_columns(chance=as_elevens(chances, 0 * lines, is_keeper, new_players))
