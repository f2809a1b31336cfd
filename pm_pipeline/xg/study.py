"""The paper's comparison of model families, and of what each feature adds (its Tables 2 and 3)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import SHOT_TYPES
from pm_pipeline.parallel import in_threads
from pm_pipeline.table import Frames
from pm_pipeline.xg.families import FAMILIES, Family
from pm_pipeline.xg.features import feature_groups, feature_matrix
from pm_pipeline.xg.model import fold_of, is_enough
from pm_pipeline.xg.schema import XG_FEATURE_GAINS, XG_SCORES
from pm_pipeline.xg.scores import SHOT_COUNTS

OUTER_FOLDS, INNER_FOLDS = 10, 3

Predictor = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from the rows to train on and the rows to score


def study(facts: pl.DataFrame, progress: Callable[[str], None]) -> Frames:
    """A shot type with too few goals or misses is left out."""
    feeds, scores, gains = facts["feed"].unique().sort().to_list(), [], []
    for shot_type in SHOT_TYPES:
        shots = facts.filter(pl.col("shot_type") == shot_type)
        is_goal, folds = shots["is_goal"].to_numpy(), fold_of(shots["match_id"], OUTER_FOLDS)
        if not is_enough(is_goal):
            continue
        groups = feature_groups(shot_type, feeds)
        features = feature_matrix(shots, groups)
        errors = {"baseline": _errors(partial(_base_rate, is_goal), is_goal, folds)}
        for name, family in FAMILIES.items():
            progress(f"Comparing {name} on {shots.height:,} {shot_type} shots")
            errors[name] = _errors(partial(_tuned, family, features, is_goal, folds), is_goal, folds)
        about = {"shot_type": shot_type, **shots.select(**SHOT_COUNTS).row(0, named=True)}
        scores += [about | {"family": name, "brier": each.mean()} for name, each in errors.items()]
        progress(f"Measuring each feature on {shot_type} shots")
        gains += [{"shot_type": shot_type} | row for row in _gains(shots, shot_type, groups, errors["baseline"], folds)]
    return {"xg_scores": XG_SCORES.from_rows(scores), "xg_feature_gains": XG_FEATURE_GAINS.from_rows(gains)}


def _errors(predict: Predictor, is_goal: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each shot's squared error when its fold is left out. A shot in fold -1 takes no part."""
    tests = [folds == fold for fold in np.unique(folds[folds >= 0])]
    errors = np.zeros(len(folds))
    for test, predicted in zip(tests, in_threads(lambda rows: predict((folds >= 0) & ~rows, rows), tests), strict=True):
        errors[test] = (predicted - is_goal[test]) ** 2
    return errors


def _base_rate(is_goal: np.ndarray, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return np.full(test.sum(), is_goal[train].mean())


def _fitted(
    build: Callable[[], Any], features: np.ndarray, is_goal: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    return build().fit(features[train], is_goal[train]).predict_proba(features[test])[:, 1]


def _tuned(
    family: Family, features: np.ndarray, is_goal: np.ndarray, folds: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Choose the family's setting within the training rows, then fit it to all of them."""
    inner = np.where(train, folds % INNER_FOLDS, -1)
    predictors = [partial(_fitted, partial(family.build, each), features, is_goal) for each in family.candidates]
    return min(predictors, key=lambda predict: _errors(predict, is_goal, inner).sum())(train, test)


def _gains(
    shots: pl.DataFrame, shot_type: str, groups: dict[str, list[pl.Expr]], baseline: np.ndarray, folds: np.ndarray
) -> list[dict[str, Any]]:
    is_goal = shots["is_goal"].to_numpy()

    def errors_with(names: set[str]) -> np.ndarray:
        features = feature_matrix(shots, {name: group for name, group in groups.items() if name in names})
        build = partial(FAMILIES["logistic"].untuned, shot_type)
        return _errors(partial(_fitted, build, features, is_goal), is_goal, folds)

    with_all, rows = errors_with(set(groups)), []
    for name in groups:
        if name != "feed" and feature_matrix(shots, {name: groups[name]}).any():
            gain = errors_with(set(groups) - {name}) - with_all
            rows.append(
                {
                    "feature": name,
                    "gain_alone": (baseline - errors_with({name})).mean(),
                    "gain_last": gain.mean(),
                    "gain_last_error": gain.std() / np.sqrt(len(gain)),
                }
            )
    return rows
