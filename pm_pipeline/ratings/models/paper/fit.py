"""One of the paper's ratings on one day."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property

from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.model import Fit
from pm_pipeline.ratings.models.paper.regression import (
    FIXED_TERMS,
    PaperProblem,
)
from pm_pipeline.ratings.outputs.leagues import league_strengths
from pm_pipeline.ratings.outputs.roster import fixed_effects
from pm_pipeline.ratings.ridge.posterior import draw
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.table import Frames

DRAWS = 96
NOISE_FLOOR = 0.1  # for a handful of stints that happen to fit exactly
FIXED = slice(-len(FIXED_TERMS), None)


@dataclass(frozen=True)
class PaperFit(Fit):
    """One model's estimates: players, then leagues, then the fixed terms."""

    sample: Sample
    penalty: float
    problem: PaperProblem
    estimates: np.ndarray

    def edges(self, coming: Window) -> np.ndarray:
        return self.problem.edges(self.sample.timeline, coming.matches, self.estimates[None, :, None]).ravel()

    def ratings(self, errors: np.ndarray | None = None) -> pl.DataFrame:
        """Only the matches that the model can learn from count toward a player's minutes."""
        on = self.sample.hierarchy.appearances
        minutes = 90 * self.sample.hierarchy.per_player(on.nineties * (self._match_weights[on.match] > 0))
        found = {"minutes": minutes, "rating": self.estimates[self._own], "std_error": errors}
        return self.sample.roster.with_columns(**found).filter(minutes > 0)

    def tables(self) -> Frames:
        ridge, on = self.problem.ridge, self.sample.hierarchy.appearances
        draws, time = (
            draw(ridge, self.penalty, DRAWS),
            self.sample.hierarchy.per_player(on.nineties * self._match_weights[on.match]),
        )
        errors = self._noise * draws.errors(time + self.penalty)
        imbalance = ridge.imbalance(self.problem.rates, self.estimates[:, None], self.penalty)
        check = {"parameters": ridge.size, "imbalance": imbalance}
        return {
            "ratings": self.ratings(errors),
            "effects": self._effects(),
            "league_strengths": self._strengths(np.column_stack([self.estimates, self._noise * draws.parameters])),
            "convergence": pl.DataFrame([check]),
        }

    def _effects(self) -> pl.DataFrame:
        leagues = self.sample.timeline.competitions.gather(
            self.problem.columns[self._leagues] - len(self.sample.timeline.player_ids)
        )
        adapted = pl.DataFrame(
            {"term": "adapted:" + leagues, "league": leagues, "estimate": self.estimates[self._leagues]}
        )
        fixed = fixed_effects(self.sample.timeline, self.sample.window, self.estimates[FIXED], self._is_used)
        terms = (fixed, adapted.filter(leagues.is_in(self._covered)))
        return pl.concat(terms, how="diagonal_relaxed")

    def _strengths(self, sampled: np.ndarray) -> pl.DataFrame:
        terms = np.zeros((len(self.sample.timeline.competitions), sampled.shape[1]))
        terms[self.problem.columns[self._leagues] - len(self.sample.timeline.player_ids)] = sampled[self._leagues]
        strengths = league_strengths(
            self.sample.timeline, self.sample.hierarchy, self.sample.hierarchy.groups, sampled[self._own], terms
        )
        return strengths.filter(pl.col("league").is_in(self._covered))

    @cached_property
    def _noise(self) -> float:
        residuals = (self.problem.rates - self.problem.ridge.design.times(self.estimates[:, None]))[:, 0]
        return np.sqrt(max(np.mean((self.problem.ridge.stint_weights * residuals**2)[self._is_used]), NOISE_FLOOR))

    @property
    def _own(self) -> slice:
        return slice(len(self.sample.hierarchy.players))

    @property
    def _leagues(self) -> slice:
        return slice(len(self.sample.hierarchy.players), FIXED.start)

    @property
    def _match_weights(self) -> np.ndarray:
        return self.problem.ridge.match_weights[:, 0]

    @property
    def _is_used(self) -> np.ndarray:
        return self.problem.ridge.weights[:, 0] > 0

    @property
    def _covered(self) -> list[str]:
        return self.sample.timeline.competitions.gather(
            np.unique(self.sample.hierarchy.matches.competition[self._match_weights > 0])
        ).to_list()
