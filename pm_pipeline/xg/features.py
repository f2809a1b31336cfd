"""What is known about a shot as it is struck. Nothing here names the shooter or follows the outcome."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.special import ive

from pm_pipeline.feeds.schema import FEED, KEEPER_SKILLS, LAST_ACTIONS, SITUATIONS
from pm_pipeline.stints.corpus import Corpus

PITCH_LENGTH, PITCH_WIDTH, GOAL_WIDTH = 105.0, 68.0, 7.32
GOALS_PER_MINUTE = 1.35 / 90
LARGEST_LEAD = 5
TYPICAL_SKILL, SKILL_SPREAD = 75.0, 7.0
EDITION = pl.col("season").str.tail(2).cast(pl.Int32)  # of FIFA: 18 for 2017-18, and for the calendar year 2018


def shot_facts(corpus: Corpus, keeper_ratings: pl.DataFrame) -> pl.DataFrame:
    """The corpus's shots, with their geometry, the value of a goal, and the keeper's skills."""
    matches = corpus.matches.select("match_id", "date", FEED, edition=EDITION)
    shots = corpus.placed_shots.join(matches, on="match_id", maintain_order="left")
    skills = (
        shots.select("keeper_id", "edition")
        .unique()
        .sort("edition")
        .join_asof(keeper_ratings.sort("edition"), on="edition", by="keeper_id", check_sortedness=False)
    )
    depth, across = (1 - pl.col("x")) * PITCH_LENGTH, (pl.col("y") - 0.5).abs() * PITCH_WIDTH
    return shots.join(skills, on=["keeper_id", "edition"], how="left", maintain_order="left").with_columns(
        distance=(depth**2 + across**2).sqrt().clip(0.5),
        view_angle=pl.arctan2(GOAL_WIDTH * depth, depth**2 + across**2 - (GOAL_WIDTH / 2) ** 2),
        goal_value=_goal_value(shots["lead"].to_numpy(), shots["clock"].to_numpy()),
    )


def _goal_value(lead: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """What a goal adds to the chance of winning: the chance that the match would otherwise end level."""
    goals_left = GOALS_PER_MINUTE * (90.5 - np.arange(91))[:, None]
    level = ive(np.arange(LARGEST_LEAD + 1), 2 * goals_left)  # Skellam's chances, for sides that score alike
    minute = np.where(clock > 90, clock - 30, clock).astype(int).clip(0, 90)
    return level[minute, np.abs(lead).clip(max=LARGEST_LEAD)]


def feature_groups(shot_type: str, feeds: Sequence[str]) -> dict[str, list[pl.Expr]]:
    """Features of about unit size, under the names by which the study drops them.

    A value that a feed lacks is 0 in every column that describes it, which is not the same as "no".
    """
    log_distance = (pl.col("distance") / 12).log()
    situation = {
        "time": [pl.col("clock").clip(0, 90) / 90],
        "goal value": [pl.col("goal_value"), pl.col("lead").clip(-2, 2) / 2],
        "keeper skills": [(pl.col(skill) - TYPICAL_SKILL) / SKILL_SPREAD for skill in KEEPER_SKILLS],
    }
    if shot_type == "penalty":
        return situation
    place = {
        "location": [(pl.col("x") - 0.85) * 10, (pl.col("y") - 0.5).abs() * 5, *_bends(pl.col("x") * 10, 8.4, 9, 9.5)],
        "view angle": [pl.col("view_angle"), pl.col("view_angle").clip(0.02).log()],
        "inverse distance": [5 / (5 + pl.col("distance")), log_distance, *_bends(log_distance, -0.7, 0, 0.5, 1)],
        "feed": [(pl.col("feed") == feed) * each for feed in feeds for each in (pl.lit(1), log_distance)],
    }
    if shot_type == "free_kick":
        return place | situation
    kinds = [pl.col("last_action") == action for action in LAST_ACTIONS]
    kinds += [pl.col("situation") == each for each in SITUATIONS]
    seconds = pl.col("last_action_seconds").clip(0, 15).log1p()
    gained, crossed = pl.col("x") - pl.col("last_action_x"), (pl.col("y") - pl.col("last_action_y")).abs()
    buildup = [
        *kinds,
        *(kind * log_distance for kind in kinds),
        seconds.is_not_null(),
        seconds,
        seconds * log_distance,
        *_bends(seconds, 0.7, 1.3),
        gained * 3,
        *_bends(gained * 3, 0, 0.6),
        crossed * 3,
        crossed * 3 * log_distance,
        *_bends(crossed * 3, 0.5),
        (pl.col("last_action_y") - 0.5).abs() * 3,
        pl.col("attack_speed") * 2,
        *_bends(pl.col("attack_speed") * 2, 0.8),
    ]
    big_chance = [pl.col("is_big_chance"), ~pl.col("is_big_chance")]
    return place | situation | {"big chance": big_chance, "build-up": buildup}


def _bends(value: pl.Expr, *knots: float) -> list[pl.Expr]:
    """With the value itself, a straight line that may bend at each knot."""
    return [(value - knot).clip(0) for knot in knots]


def feature_columns(groups: dict[str, list[pl.Expr]]) -> list[pl.Expr]:
    features = (feature for group in groups.values() for feature in group)
    return [feature.cast(pl.Float64).fill_null(0).alias(str(index)) for index, feature in enumerate(features)]


def feature_matrix(facts: pl.DataFrame, columns: list[pl.Expr]) -> np.ndarray:
    return facts.select(columns).to_numpy(order="c")
