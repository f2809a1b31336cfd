"""What a rating model is. Each one is a module of `ratings/models`, and one line in that package's `MODELS`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from pm_pipeline.forecasting.outlook import Outlook
from pm_pipeline.forecasting.probit import Probit
from pm_pipeline.indices import places_in
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.scoring import Scoring
from pm_pipeline.settings import Settings
from pm_pipeline.table import Frames


class Parameters(NamedTuple):
    """A point of the tuning grid, with whatever else the model learned before it was searched."""

    penalty: float = 200
    half_life_days: float = 480
    learned: Any = None  # hashable, if the model has a grid


class Month(NamedTuple):
    """Of tuning."""

    past: Sample  # the matches rated on
    coming: Window  # and those forecast


class Fit(ABC):
    """A model as of one day. A baseline's fit needs only `edges`."""

    @abstractmethod
    def edges(self, coming: Window) -> np.ndarray:
        """Each coming match's expected margin less the ordinary home advantage, knowing its starting elevens alone."""

    def ratings(self) -> pl.DataFrame:
        """Rows of the sample's roster, with `rating` and any other columns of the `ratings` table."""
        raise NotImplementedError

    def tables(self) -> Frames:
        """What is published when the day is today: `ratings`, and any other of `RATING_TABLES`."""
        return {"ratings": self.ratings()}

    def chances(self, sample: Sample, coming: Window, probit: Probit) -> np.ndarray:
        """Of the three results, by match. The probit is the one fitted to this model's edges in tuning."""
        outlook = Outlook(self.edges(coming), sample.derived(Scoring.of).openness(coming))
        return probit.chances(outlook, sample.timeline.matches.has_home[coming.matches])


class NoFit(Fit):
    """Of a model that has no data on the day."""

    def edges(self, coming: Window) -> np.ndarray:
        return np.zeros(coming.match_count)


@dataclass(frozen=True)
class PlayerRatings(Fit):
    """The simplest fit: an eleven is the sum of its players, and a player new to the window counts as 0."""

    sample: Sample
    by_player: np.ndarray  # in the order of the sample's roster

    def edges(self, coming: Window) -> np.ndarray:
        starters = self.sample.timeline.starters_in(coming)
        places = places_in(self.sample.hierarchy.players, starters.player)
        for_home = np.where(places >= 0, self.by_player[places], 0) * (1 - 2 * starters.side)
        return np.bincount(starters.match - coming.matches.start, for_home, coming.match_count)

    def ratings(self) -> pl.DataFrame:
        return self.sample.roster.with_columns(rating=self.by_player)


@dataclass(frozen=True)
class RatingModel(ABC):
    """Only `fit` has to be written. The other methods tune it over the settings' penalties and half-lives."""

    name: str  # as in `--model` and the tables
    label: str  # as the report shows it
    unit: str = "goals"  # per 90 minutes
    default: Parameters = field(default_factory=Parameters)  # in use while there are too few matches to tune on
    is_baseline: bool = False  # it is backtested, and rates no players
    has_penalty: bool = True  # and a half-life; without them its grid is the one point that it learned
    needs_shots: bool = False  # it is tuned and scored only on matches that have them
    probit_from: "RatingModel | None" = None  # it is not tuned, and forecasts through that model's probit

    @abstractmethod
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        """Called only with a sample for which it `has_data`."""

    @classmethod
    def fit_together(cls, sample: Sample, parameters: Mapping[Self, Parameters]) -> Sequence[Fit]:
        """Of several models of this class, which may be quicker than one by one."""
        return [model.fit(sample, each) for model, each in parameters.items()]

    def has_data(self, sample: Sample) -> bool:
        return not sample.window.is_empty

    def learn(self, recent: Sample) -> Parameters:
        """Whatever it learns from the latest window by other means than a forecast's score."""
        return self.default

    def grid(self, learned: Parameters, settings: Settings) -> list[Parameters]:
        """The points to try. With none, it is not tuned."""
        points = product(settings.penalties, settings.half_lives_days)
        return (
            [learned._replace(penalty=penalty, half_life_days=days) for penalty, days in points]
            if self.has_penalty
            else [learned]
        )

    def grid_edges(self, months: Sequence[Month], learned: Parameters, settings: Settings) -> np.ndarray:
        """The edges, by coming match of all the months and by point of the grid."""
        points = self.grid(learned, settings)

        def forecast(month: Month) -> np.ndarray:
            if not self.has_data(month.past):
                return np.zeros((month.coming.match_count, len(points)))
            return np.column_stack([self.fit(month.past, point).edges(month.coming) for point in points])

        return np.vstack(in_threads(forecast, months))
