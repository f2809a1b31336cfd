"""`impact` on one day."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pm_pipeline.forecasting.outlook import Outlook
from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.design.timeline import Window
from pm_pipeline.ratings.model import Fit
from pm_pipeline.ratings.models.impact.problem import ImpactProblem, expected_edges, expected_openness
from pm_pipeline.ratings.models.impact.regression import Regression
from pm_pipeline.ratings.outputs.leagues import league_strengths
from pm_pipeline.ratings.outputs.pairs import pairs
from pm_pipeline.ratings.outputs.roster import club_roster, fixed_effects
from pm_pipeline.ratings.ridge.posterior import draw
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.schema import CLUBS, RATING_DRAWS, STEPS_PER_ERROR
from pm_pipeline.table import Frames

DRAWS, MONTHLY_DRAWS = 256, 16  # the latter are enough for the band on a chart
ROUGH = 1e-2  # in prior spreads


@dataclass(frozen=True)
class Totals:
    """Each player against the average one of his comparison group."""

    regression: Regression
    parameters: np.ndarray
    ratings: np.ndarray
    draws: np.ndarray  # around the ratings, by player and draw
    errors: np.ndarray

    @classmethod
    def of(cls, problem: ImpactProblem, count: int) -> "Totals":
        regression, hierarchy = problem.margin(), problem.sample.hierarchy
        parameters, draws, on, own = (
            regression.fit()[0],
            draw(regression.ridge, 1.0, count),
            hierarchy.appearances,
            regression.own_spreads,
        )
        noise = centred(hierarchy, regression.ratings(draws.parameters) - regression.ratings(0 * parameters))
        precision = 1 + own**2 * hierarchy.per_player(on.nineties * regression.ridge.match_weights[on.match, 0])
        return cls(
            regression,
            parameters,
            centred(hierarchy, regression.ratings(parameters))[:, 0],
            noise,
            draws.errors(noise, own, precision),
        )


def centred(hierarchy: Hierarchy, values: np.ndarray) -> np.ndarray:
    return values - group_means(hierarchy, values)[hierarchy.groups[hierarchy.latest_club]]


def group_means(hierarchy: Hierarchy, values: np.ndarray) -> np.ndarray:
    """By comparison group and column of `values`, over the players' minutes."""
    groups, time = hierarchy.groups[hierarchy.latest_club], hierarchy.per_player(hierarchy.appearances.nineties)
    sums = np.column_stack([np.bincount(groups, time * column) for column in values.T])
    return sums / np.bincount(groups, time).clip(1e-9)[:, None]


@dataclass(frozen=True)
class ImpactFit(Fit):
    problem: ImpactProblem

    def outlook(self, coming: Window) -> Outlook:
        margin, scoring = self.problem.margin(), self.problem.scoring()
        return Outlook(
            expected_edges(margin, coming, margin.fit(tolerance=ROUGH)[0])[:, 0],
            expected_openness(scoring, coming, scoring.fit(tolerance=ROUGH)[0])[:, 0],
        )

    def ratings(self) -> pl.DataFrame:
        return _with_parts(self.problem.sample, Totals.of(self.problem, MONTHLY_DRAWS))

    def tables(self) -> Frames:
        return _tables(self.problem)


def _with_parts(sample: Sample, totals: Totals) -> pl.DataFrame:
    margin, hierarchy = totals.regression, sample.hierarchy
    leagues = hierarchy.own_shares @ (hierarchy.club_levels @ margin.league_levels(totals.parameters))
    parts = [leagues / sample.timeline.team_size, margin.prior.means, margin.own_parts(totals.parameters)]
    from_league, from_prior, from_own = centred(hierarchy, np.column_stack(parts)).T
    return sample.roster.with_columns(
        rating=totals.ratings,
        std_error=totals.errors,
        from_league=from_league,
        from_club=totals.ratings - from_league - from_prior - from_own,
        from_prior=from_prior,
        from_own_minutes=from_own,
    )


def _tables(problem: ImpactProblem) -> Frames:
    timeline, hierarchy, totals = problem.sample.timeline, problem.sample.hierarchy, Totals.of(problem, DRAWS)
    margin, scoring = totals.regression, problem.scoring()
    scoring_parameters = scoring.fit()[0]
    styles = scoring.ratings(scoring_parameters)
    mean_style = np.average(styles[:, 0], weights=hierarchy.per_player(hierarchy.appearances.nineties))
    style = styles[:, 0] - mean_style
    players = _with_parts(problem.sample, totals).with_columns(
        offence=(totals.ratings + style) / 2,
        defence=(totals.ratings - style) / 2,
        draws=(STEPS_PER_ERROR * totals.draws / totals.errors[:, None]).round().clip(-127, 127).astype(np.int8),
    )
    newcomer = margin.club_levels(totals.parameters)[:, 0] / timeline.team_size + margin.prior.of_newcomer
    newcomer -= group_means(hierarchy, margin.ratings(totals.parameters))[hierarchy.groups, 0]
    newcomer_style = scoring.club_levels(scoring_parameters)[:, 0] / timeline.team_size - mean_style
    clubs = club_roster(timeline, hierarchy).with_columns(
        newcomer_offence=(newcomer + newcomer_style) / 2, newcomer_defence=(newcomer - newcomer_style) / 2
    )
    ridge = margin.ridge
    residuals = margin.rates - ridge.predict(totals.parameters)[:, 0]
    imbalance = ridge.imbalance(margin.rates[:, None], totals.parameters, 1.0)
    return {
        "convergence": pl.DataFrame([{"parameters": ridge.size, "imbalance": imbalance}]),
        "ratings": players,
        "rating_draws": RATING_DRAWS.conform(players),
        "clubs": CLUBS.conform(clubs),
        "effects": _effects(problem, totals, scoring, scoring_parameters, mean_style),
        "league_strengths": league_strengths(timeline, hierarchy, np.column_stack([totals.ratings, totals.draws])),
        "pairs": pairs(timeline, hierarchy, ridge.design.starts, ridge.weights[:, 0], residuals, ridge.stint_weights),
    }


def _effects(
    problem: ImpactProblem, totals: Totals, scoring: Regression, scoring_parameters: np.ndarray, mean_style: float
) -> pl.DataFrame:
    margin, timeline = totals.regression, problem.sample.timeline
    fixed = fixed_effects(
        timeline, problem.sample.window, totals.parameters[margin.blocks["fixed"], 0], margin.ridge.stint_weights > 0
    )
    overall = {
        "goals_per_match": scoring_parameters[scoring.blocks["fixed"], 0][0] + 2 * timeline.team_size * mean_style,
        **{f"{name}_spread": getattr(margin.spreads, name) for name in ("own", "club", "league")},
    }
    by_league = (
        pl.DataFrame(
            {
                "league": timeline.competitions.gather(regression.competitions),
                "estimate": regression.competition_effects(parameters, regression.competitions)[:, 0],
            }
        ).with_columns(term=f"{term}:" + pl.col("league"))
        for term, regression, parameters in (
            ("extra_home_advantage", margin, totals.parameters),
            ("extra_goals", scoring, scoring_parameters),
        )
    )
    rows = [
        fixed,
        pl.DataFrame({"term": list(overall), "league": None, "estimate": list(overall.values())}),
        *by_league,
    ]
    return pl.concat(rows, how="diagonal_relaxed")
