"""Expected goals: a specialist for each shot type, cross-fitted so that no shot's model saw its match."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from pm_pipeline.feeds.schema import SHOT_TYPES
from pm_pipeline.parallel import in_threads
from pm_pipeline.settings import XgSettings
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.xg.families import families
from pm_pipeline.xg.features import feature_groups, feature_matrix, shot_facts

FOLDS = 5
FEWEST_GOALS, FEWEST_MISSES = 50, 30  # of one shot type, outside each fold
MOST_MATCHES = 6000  # of each feed: about 160,000 shots are ample for these models
# With too few shots: the log-odds of a goal are a + b ln(metres) + c (view angle in radians).
DEFAULT_FORMULAE = {
    "open_play": (2.7, -1.9, 0.6),
    "header": (0.1, -1.6, 1.7),
    "free_kick": (3.2, -1.9, 0.5),
    "penalty": (1.15, 0.0, 0.0),
}


@dataclass(frozen=True)
class XgModel:
    feeds: tuple[str, ...]
    specialists: dict[str, list[Any]]  # one classifier for each fold left out
    prefers_provider: bool

    @property
    def untrained(self) -> list[str]:
        return [shot_type for shot_type in SHOT_TYPES if shot_type not in self.specialists]

    def score(self, facts: pl.DataFrame) -> pl.Series:
        xg, folds = np.empty(facts.height), fold_of(facts["match_id"], FOLDS)
        for shot_type, (a, b, c) in DEFAULT_FORMULAE.items():
            is_type = (facts["shot_type"] == shot_type).to_numpy()
            xg[is_type] = expit(a + b * facts["distance"].log() + c * facts["view_angle"]).to_numpy()[is_type]
            for fold, classifier in enumerate(self.specialists.get(shot_type, [])):
                if (rows := is_type & (folds == fold)).any():
                    features = feature_matrix(facts.filter(rows), feature_groups(shot_type, self.feeds))
                    xg[rows] = classifier.predict_proba(features)[:, 1]
        ours = pl.Series("xg", xg).round(9)  # the last digits depend on how many shots are scored at once
        return facts["provider_xg"].fill_null(ours).alias("xg") if self.prefers_provider else ours


def training_facts(corpus: Corpus, keeper_ratings: pl.DataFrame) -> pl.DataFrame:
    return shot_facts(corpus.with_shots().latest(MOST_MATCHES), keeper_ratings)


def fit_xg(facts: pl.DataFrame, settings: XgSettings) -> XgModel:
    feeds = tuple(facts["feed"].unique().sort())
    fitted = {
        shot_type: _cross_fit(facts.filter(pl.col("shot_type") == shot_type), shot_type, feeds, settings)
        for shot_type in SHOT_TYPES
    }
    return XgModel(feeds, {name: models for name, models in fitted.items() if models}, settings.source == "provider")


def _cross_fit(shots: pl.DataFrame, shot_type: str, feeds: tuple[str, ...], settings: XgSettings) -> list[Any]:
    is_goal, folds = shots["is_goal"].to_numpy(), fold_of(shots["match_id"], FOLDS)
    trainings = [folds != fold for fold in range(FOLDS)]
    if not all(is_enough(is_goal[rows]) for rows in trainings):
        return []
    features, family = feature_matrix(shots, feature_groups(shot_type, feeds)), families()[getattr(settings, shot_type)]
    return in_threads(lambda rows: family.untuned(shot_type).fit(features[rows], is_goal[rows]), trainings)


def is_enough(is_goal: np.ndarray) -> bool:
    return bool(is_goal.sum() >= FEWEST_GOALS and (~is_goal).sum() >= FEWEST_MISSES)


def fold_of(match_ids: pl.Series, folds: int) -> np.ndarray:
    """From the id alone, so that a match keeps its fold whatever else is in the home."""
    of_match = {match_id: zlib.crc32(match_id.encode()) % folds for match_id in match_ids.unique()}
    return match_ids.replace_strict(of_match, return_dtype=pl.Int32).cast(pl.Int32).to_numpy()
