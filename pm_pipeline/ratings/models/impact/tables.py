"""`impact` on one day, as tables."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.hierarchy import Hierarchy
from pm_pipeline.ratings.models.impact.problem import ImpactProblem
from pm_pipeline.ratings.models.impact.regression import Regression
from pm_pipeline.ratings.outputs.leagues import league_strengths
from pm_pipeline.ratings.outputs.pairs import pairs
from pm_pipeline.ratings.outputs.roster import club_roster, fixed_effects, roster
from pm_pipeline.ratings.ridge.posterior import draw
from pm_pipeline.ratings.schema import CLUBS, CONVERGENCE, EFFECTS, RATING_DRAWS, RATINGS, STEPS_PER_ERROR
from pm_pipeline.table import Frames

DRAWS = 256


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
        regression, hierarchy = problem.margin(), problem.hierarchy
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


def impact_tables(problem: ImpactProblem) -> Frames:
    timeline, hierarchy, totals = problem.timeline, problem.hierarchy, Totals.of(problem, DRAWS)
    margin, scoring = totals.regression, problem.scoring()
    scoring_parameters = scoring.fit()[0]
    styles = scoring.ratings(scoring_parameters)
    mean_style = np.average(styles[:, 0], weights=hierarchy.per_player(hierarchy.appearances.nineties))
    style = styles[:, 0] - mean_style
    from_league = (
        hierarchy.own_shares @ (hierarchy.club_levels @ margin.league_levels(totals.parameters)) / timeline.team_size
    )
    from_league, from_prior, from_own = centred(
        hierarchy, np.column_stack([from_league, margin.prior.means, margin.own_parts(totals.parameters)])
    ).T
    players = roster(timeline, hierarchy).with_columns(
        model=pl.lit("impact"),
        rating=totals.ratings,
        std_error=totals.errors,
        offence=(totals.ratings + style) / 2,
        defence=(totals.ratings - style) / 2,
        from_league=from_league,
        from_club=totals.ratings - from_league - from_prior - from_own,
        from_prior=from_prior,
        from_own_minutes=from_own,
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
        "convergence": CONVERGENCE.from_rows([{"model": "impact", "parameters": ridge.size, "imbalance": imbalance}]),
        "ratings": RATINGS.conform(players),
        "rating_draws": RATING_DRAWS.conform(players),
        "clubs": CLUBS.conform(clubs),
        "effects": _effects(problem, totals, scoring, scoring_parameters, mean_style),
        "league_strengths": league_strengths(
            "impact", timeline, hierarchy, np.column_stack([totals.ratings, totals.draws])
        ),
        "pairs": pairs(timeline, hierarchy, ridge.design.starts, ridge.weights[:, 0], residuals, ridge.stint_weights),
    }


def _effects(
    problem: ImpactProblem, totals: Totals, scoring: Regression, scoring_parameters: np.ndarray, mean_style: float
) -> pl.DataFrame:
    margin, timeline = totals.regression, problem.timeline
    fixed = fixed_effects(
        timeline, problem.window, totals.parameters[margin.blocks["fixed"], 0], margin.ridge.stint_weights > 0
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
    return EFFECTS.concat(each.with_columns(model=pl.lit("impact")) for each in rows)
