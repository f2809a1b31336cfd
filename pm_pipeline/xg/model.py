"""Expected goals: a specialist for each shot type, cross-fitted so that no shot's model saw its match."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit

from pm_pipeline.feeds.schema import SHOT_TYPES
from pm_pipeline.parallel import in_threads
from pm_pipeline.settings import XgSettings
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.xg.families import families
from pm_pipeline.xg.features import feature_columns, feature_groups, feature_matrix, shot_facts

FOLDS = 5
FEWEST_GOALS, FEWEST_MISSES = 50, 30  # of one shot type, outside each fold
SHOTS_AT_ONCE = 50_000
MOST_MATCHES = 6000  # of each feed: about 160,000 shots are ample for these models
# With too few shots: the log-odds of a goal are a + b ln(metres) + c (view angle in radians).
DEFAULT_FORMULAE = {
    "open_play": (2.7, -1.9, 0.6),
    "header": (0.1, -1.6, 1.7),
    "free_kick": (3.2, -1.9, 0.5),
    "penalty": (1.15, 0.0, 0.0),
}


class Logistic(NamedTuple):
    """A fitted logistic regression, which scores without the second that it takes to import scikit-learn."""

    weights: np.ndarray
    intercept: float

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        return expit(np.outer(features @ self.weights + self.intercept, [-1, 1]))


class Specialist(NamedTuple):
    """For one shot type."""

    features: tuple[int, ...]  # those that the feeds supply: any other is always 0
    classifiers: list[Any]  # one for each fold left out

    def score(self, features: np.ndarray, folds: np.ndarray) -> np.ndarray:
        xg = np.empty(len(folds))
        for fold in np.unique(folds):
            xg[folds == fold] = self.classifiers[fold].predict_proba(features[folds == fold])[:, 1]
        return xg


@dataclass(frozen=True)
class XgModel:
    feeds: tuple[str, ...]
    specialists: dict[str, Specialist]
    prefers_provider: bool

    @property
    def untrained(self) -> list[str]:
        return [shot_type for shot_type in SHOT_TYPES if shot_type not in self.specialists]

    def score(self, facts: pl.DataFrame) -> pl.Series:
        xg, folds = np.empty(facts.height), fold_of(facts["match_id"], FOLDS)
        for shot_type, (a, b, c) in DEFAULT_FORMULAE.items():
            of_type, specialist = (facts["shot_type"] == shot_type).arg_true(), self.specialists.get(shot_type)
            for rows in (of_type[first : first + SHOTS_AT_ONCE] for first in range(0, len(of_type), SHOTS_AT_ONCE)):
                if specialist:
                    features = feature_matrix(facts[rows], _features(shot_type, self.feeds, specialist.features))
                    xg[rows] = specialist.score(features, folds[rows])
                else:
                    xg[rows] = expit(a + b * facts["distance"][rows].log() + c * facts["view_angle"][rows])
        ours = pl.Series("xg", xg).round(9)  # the last digits depend on how many shots are scored at once
        return facts["provider_xg"].fill_null(ours).alias("xg") if self.prefers_provider else ours


def training_facts(corpus: Corpus, keeper_ratings: pl.DataFrame) -> pl.DataFrame:
    return shot_facts(corpus.only("placed_shots").where(pl.lit(corpus.has_shots)).latest(MOST_MATCHES), keeper_ratings)


def fit_xg(facts: pl.DataFrame, settings: XgSettings) -> XgModel:
    feeds = tuple(facts["feed"].unique().sort())
    fitted = {
        shot_type: _cross_fit(facts.filter(pl.col("shot_type") == shot_type), shot_type, feeds, settings)
        for shot_type in SHOT_TYPES
    }
    return XgModel(feeds, {name: models for name, models in fitted.items() if models}, settings.source == "provider")


def _cross_fit(shots: pl.DataFrame, shot_type: str, feeds: tuple[str, ...], settings: XgSettings) -> Specialist | None:
    is_goal, folds = shots["is_goal"].to_numpy(), fold_of(shots["match_id"], FOLDS)
    trainings = [folds != fold for fold in range(FOLDS)]
    if not all(is_enough(is_goal[rows]) for rows in trainings):
        return None
    features, family = feature_matrix(shots, _features(shot_type, feeds)), families()[getattr(settings, shot_type)]
    supplied = np.flatnonzero(features.any(axis=0))
    features = features.take(supplied, axis=1)
    fitted = in_threads(lambda rows: family.untuned(shot_type).fit(features[rows], is_goal[rows]), trainings)
    if getattr(settings, shot_type) == "logistic":
        fitted = [Logistic(each.coef_[0], each.intercept_[0]) for each in fitted]
    return Specialist(tuple(supplied.tolist()), fitted)


@lru_cache(maxsize=64)  # every league-season asks
def _features(shot_type: str, feeds: tuple[str, ...], numbers: tuple[int, ...] = ()) -> list[pl.Expr]:
    columns = feature_columns(feature_groups(shot_type, feeds))
    return [columns[number] for number in numbers] or columns


def is_enough(is_goal: np.ndarray) -> bool:
    return bool(is_goal.sum() >= FEWEST_GOALS and (~is_goal).sum() >= FEWEST_MISSES)


def fold_of(match_ids: pl.Series, folds: int) -> np.ndarray:
    """From the id alone, so that a match keeps its fold whatever else is in the home."""
    of_match = {match_id: zlib.crc32(match_id.encode()) % folds for match_id in match_ids.unique()}
    return match_ids.replace_strict(of_match, return_dtype=pl.Int32).cast(pl.Int32).to_numpy()
