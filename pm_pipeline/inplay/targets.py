"""What the two target models make of each match: its win probabilities, and each stint's xG and xP."""

import polars as pl

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.inplay.hazards import Hazards, state_changes
from pm_pipeline.inplay.probabilities import chances_at
from pm_pipeline.inplay.schema import STINT_TARGETS, WIN_PROBABILITIES
from pm_pipeline.stints.corpus import Corpus

POINTS_FOR_A_WIN = 3
MINUTES_BETWEEN_MOMENTS = 5


def stint_targets(corpus: Corpus, shot_xg: pl.DataFrame, hazards: Hazards) -> pl.DataFrame:
    """A stint ends in the state in which the next begins, so a match's xP changes add up to its result."""
    stints = corpus.stints.join(_venues(corpus), on="match_id", maintain_order="left")
    starts = stints.select("league", "is_neutral", "manpower", clock="start_clock", lead="goal_difference")
    ends = stints.select(
        "league",
        "is_neutral",
        pl.col("manpower").shift(-1).over("match_id").fill_null(pl.col("manpower")),
        clock="end_clock",
        lead=pl.col("goal_difference") + pl.col("home_goals") - pl.col("away_goals"),
    )
    chances = chances_at(hazards, pl.concat([starts, ends]))
    edge = POINTS_FOR_A_WIN * (chances["p_home"] - chances["p_away"])  # a draw's point goes to both
    xg = (
        corpus.placed_shots.join(shot_xg, on=["match_id", "shot"], maintain_order="left")
        .group_by("match_id", "stint")
        .agg(pl.col("xg").filter(pl.col("side") == side).sum().round(9).alias(f"{side}_xg") for side in SIDES)
    )
    has_shots = pl.col("home_xg").is_not_null().any().over("match_id")
    return STINT_TARGETS.conform(
        stints.with_columns(xp_change=edge[stints.height :] - edge[: stints.height])
        .join(xg, on=["match_id", "stint"], how="left", maintain_order="left")
        .with_columns(pl.when(has_shots).then(pl.col("home_xg", "away_xg").fill_null(0)))
    )


def win_probabilities(corpus: Corpus, hazards: Hazards) -> pl.DataFrame:
    state = ["lead", "manpower"]
    changes = state_changes(corpus).with_row_index("order")
    before = changes.with_columns(pl.col(state).shift().over("match_id"), order=pl.col("order") - 0.5)
    is_new = (changes["lead"] != before["lead"]) | (changes["manpower"] != before["manpower"])
    ticks = (
        corpus.stints.group_by("match_id")
        .agg(end=pl.col("end_clock").max())
        .join(pl.DataFrame({"clock": range(0, 121, MINUTES_BETWEEN_MOMENTS)}).cast(pl.Float64), how="cross")
        .filter(pl.col("clock") <= pl.col("end") + 1e-6)
        .sort("clock")
        .join_asof(changes.sort("clock", "order"), on="clock", by="match_id", check_sortedness=False)
    )
    columns = ["match_id", "clock", pl.col("order").cast(pl.Float64), *state]
    moments = (
        pl.concat(frame.select(columns) for frame in (ticks, before.filter(is_new), changes.filter(is_new)))
        .sort("match_id", "clock", "order")
        .join(_venues(corpus), on="match_id", maintain_order="left")
        .with_columns(moment=pl.int_range(1, pl.len() + 1).over("match_id"))
    )
    return WIN_PROBABILITIES.conform(chances_at(hazards, moments))


def _venues(corpus: Corpus) -> pl.DataFrame:
    return corpus.matches.select("match_id", "league", "is_neutral")
