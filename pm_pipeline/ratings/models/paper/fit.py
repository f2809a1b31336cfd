"""The paper's three ratings on one day, as tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Timeline, Window
from pm_pipeline.ratings.models.paper.regression import (
    FIXED_TERMS,
    Choice,
    PaperProblem,
    fit_as_chosen,
    models_with_data,
)
from pm_pipeline.ratings.outputs.leagues import league_strengths
from pm_pipeline.ratings.outputs.roster import fixed_effects, roster
from pm_pipeline.ratings.ridge.posterior import draw
from pm_pipeline.ratings.schema import CONVERGENCE, EFFECTS, IMPACT_PARTS
from pm_pipeline.table import Frames, nulls

DRAWS = 96
NOISE_FLOOR = 0.1  # for a handful of stints that happen to fit exactly
FIXED = slice(-len(FIXED_TERMS), None)


@dataclass(frozen=True)
class PaperFit:
    """One model's estimates: players, then leagues, then the fixed terms."""

    model: str
    penalty: float
    timeline: Timeline
    window: Window
    hierarchy: Hierarchy
    players: pl.DataFrame  # their `roster`
    problem: PaperProblem
    estimates: np.ndarray

    def ratings(self, errors: np.ndarray | None = None) -> pl.DataFrame:
        """`roster` rows. Only the matches that the model can learn from count toward a player's minutes."""
        on = self.hierarchy.appearances
        minutes = 90 * self.hierarchy.per_player(on.nineties * (self._match_weights[on.match] > 0))
        found = {"minutes": minutes, "rating": self.estimates[self._own], "std_error": errors}
        return self.players.with_columns(model=pl.lit(self.model), **found).filter(minutes > 0)

    def tables(self) -> Frames:
        ridge, on = self.problem.ridge, self.hierarchy.appearances
        draws, time = (
            draw(ridge, self.penalty, DRAWS),
            self.hierarchy.per_player(on.nineties * self._match_weights[on.match]),
        )
        errors = self._noise * draws.errors(draws.parameters[self._own], 1.0, time + self.penalty)
        imbalance = ridge.imbalance(self.problem.rates, self.estimates[:, None], self.penalty)
        check = {"model": self.model, "parameters": ridge.size, "imbalance": imbalance}
        return {
            "ratings": self.ratings(errors).with_columns(nulls(*IMPACT_PARTS)),
            "effects": self._effects(),
            "league_strengths": self._strengths(np.column_stack([self.estimates, self._noise * draws.parameters])),
            "convergence": CONVERGENCE.from_rows([check]),
        }

    def _effects(self) -> pl.DataFrame:
        leagues = self.timeline.competitions.gather(self.problem.columns[self._leagues] - len(self.timeline.player_ids))
        adapted = pl.DataFrame(
            {"term": "adapted:" + leagues, "league": leagues, "estimate": self.estimates[self._leagues]}
        )
        fixed = fixed_effects(self.timeline, self.window, self.estimates[FIXED], self._is_used)
        terms = (fixed, adapted.filter(leagues.is_in(self._covered)))
        return EFFECTS.concat(each.with_columns(model=pl.lit(self.model)) for each in terms)

    def _strengths(self, sampled: np.ndarray) -> pl.DataFrame:
        terms = np.zeros((len(self.timeline.competitions), sampled.shape[1]))
        terms[self.problem.columns[self._leagues] - len(self.timeline.player_ids)] = sampled[self._leagues]
        strengths = league_strengths(self.model, self.timeline, self.hierarchy, sampled[self._own], terms)
        return strengths.filter(pl.col("league").is_in(self._covered))

    @cached_property
    def _noise(self) -> float:
        residuals = (self.problem.rates - self.problem.ridge.predict(self.estimates[:, None]))[:, 0]
        return np.sqrt(max(np.mean((self.problem.ridge.stint_weights * residuals**2)[self._is_used]), NOISE_FLOOR))

    @property
    def _own(self) -> slice:
        return slice(len(self.hierarchy.players))

    @property
    def _leagues(self) -> slice:
        return slice(len(self.hierarchy.players), FIXED.start)

    @property
    def _match_weights(self) -> np.ndarray:
        return self.problem.ridge.match_weights[:, 0]

    @property
    def _is_used(self) -> np.ndarray:
        return self.problem.ridge.weights[:, 0] > 0

    @property
    def _covered(self) -> list[str]:
        return self.timeline.competitions.gather(
            np.unique(self.hierarchy.matches.competition[self._match_weights > 0])
        ).to_list()


def paper_fits(
    timeline: Timeline, targets: Targets, window: Window, hierarchy: Hierarchy, choices: Mapping[str, Choice]
) -> list[PaperFit]:
    """Of each model that has data, all solved together."""
    models, players = models_with_data(timeline, targets, window), roster(timeline, hierarchy)
    problem, estimates = fit_as_chosen(timeline, targets, window, {model: choices[model] for model in models})
    return [
        PaperFit(
            model, choices[model].penalty, timeline, window, hierarchy, players, problem.only(run), estimates[0, :, run]
        )
        for run, model in enumerate(models)
    ]
