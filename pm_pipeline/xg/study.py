"""The paper's comparison of model families, and of what each feature adds (its Tables 2 and 3)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, PredefinedSplit, cross_val_predict

from pm_pipeline.feeds.schema import SHOT_TYPES
from pm_pipeline.table import Frames
from pm_pipeline.xg.families import Family, families
from pm_pipeline.xg.features import feature_columns, feature_groups, feature_matrix
from pm_pipeline.xg.model import fold_of, is_enough
from pm_pipeline.xg.schema import XG_FEATURE_GAINS, XG_SCORES
from pm_pipeline.xg.scores import SHOT_COUNTS
from pm_pipeline.xg.threads import joblib_in_threads

OUTER_FOLDS, INNER_FOLDS = 10, 3


def study(facts: pl.DataFrame, progress: Callable[[str], None]) -> Frames:
    """A shot type with too few goals or misses is left out."""
    feeds, scores, gains = facts["feed"].unique().sort().to_list(), [], []
    for shot_type in SHOT_TYPES:
        shots = facts.filter(pl.col("shot_type") == shot_type)
        is_goal, folds = shots["is_goal"].to_numpy(), fold_of(shots["match_id"], OUTER_FOLDS)
        if not is_enough(is_goal):
            continue
        groups = feature_groups(shot_type, feeds)
        features = feature_matrix(shots, feature_columns(groups))
        errors = {"baseline": _errors(DummyClassifier(), features, is_goal, folds)}
        for name, family in families().items():
            progress(f"Comparing {name} on {shots.height:,} {shot_type} shots")
            errors[name] = _errors(_tuned(family), features, is_goal, folds, groups=folds % INNER_FOLDS)
        about = {"shot_type": shot_type, **shots.select(**SHOT_COUNTS).row(0, named=True)}
        scores += [about | {"family": name, "brier": each.mean()} for name, each in errors.items()]
        progress(f"Measuring each feature on {shot_type} shots")
        gains += [{"shot_type": shot_type} | row for row in _gains(shots, shot_type, groups, errors["baseline"], folds)]
    return {"xg_scores": XG_SCORES.from_rows(scores), "xg_feature_gains": XG_FEATURE_GAINS.from_rows(gains)}


def _errors(
    classifier: BaseEstimator, features: np.ndarray, is_goal: np.ndarray, folds: np.ndarray, **fit: Any
) -> np.ndarray:
    """Each shot's squared error when its fold is left out."""
    with joblib_in_threads():
        chances = cross_val_predict(
            classifier, features, is_goal, cv=PredefinedSplit(folds), method="predict_proba", params=fit
        )
    return (chances[:, 1] - is_goal) ** 2


def _tuned(family: Family) -> GridSearchCV:
    """It chooses the family's setting within the training shots, whose `groups` are the inner folds."""
    grid = {family.restraint: family.candidates}
    return GridSearchCV(family.classifier, grid, scoring="neg_brier_score", cv=LeaveOneGroupOut(), error_score="raise")


def _gains(
    shots: pl.DataFrame, shot_type: str, groups: dict[str, list[pl.Expr]], baseline: np.ndarray, folds: np.ndarray
) -> list[dict[str, Any]]:
    is_goal = shots["is_goal"].to_numpy()

    def errors_with(names: set[str]) -> np.ndarray:
        features = feature_matrix(shots, feature_columns({name: groups[name] for name in groups if name in names}))
        return _errors(families()["logistic"].untuned(shot_type), features, is_goal, folds)

    with_all, rows = errors_with(set(groups)), []
    for name in groups:
        if name != "feed" and feature_matrix(shots, feature_columns({name: groups[name]})).any():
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
