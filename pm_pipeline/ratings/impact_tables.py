"""`impact` on one day, as tables."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pm_pipeline.ratings.hierarchy import Hierarchy
from pm_pipeline.ratings.impact import ImpactProblem
from pm_pipeline.ratings.layer import Layer
from pm_pipeline.ratings.leagues import league_strengths
from pm_pipeline.ratings.pairs import pairs
from pm_pipeline.ratings.posterior import draw
from pm_pipeline.ratings.roster import club_roster, fixed_effects, roster
from pm_pipeline.ratings.schema import CLUBS, CONVERGENCE, EFFECTS, RATING_DRAWS, RATINGS, STEPS_PER_ERROR
from pm_pipeline.table import Frames

DRAWS = 256


@dataclass(frozen=True)
class Totals:
    """Each player against the average one of his comparison group."""

    layer: Layer
    parameters: np.ndarray
    ratings: np.ndarray
    draws: np.ndarray  # around the ratings, by player and draw
    errors: np.ndarray

    @classmethod
    def of(cls, problem: ImpactProblem, count: int) -> "Totals":
        layer, who = problem.margin(), problem.who
        parameters, draws, on, own = layer.fit()[0], draw(layer.ridge, 1.0, count), who.appearances, layer.own_spreads
        noise = centred(who, layer.ratings(draws.parameters) - layer.ratings(0 * parameters))
        precision = 1 + own**2 * who.per_player(on.nineties * layer.ridge.match_weights[on.match, 0])
        return cls(
            layer, parameters, centred(who, layer.ratings(parameters))[:, 0], noise, draws.errors(noise, own, precision)
        )


def centred(who: Hierarchy, values: np.ndarray) -> np.ndarray:
    return values - group_means(who, values)[who.groups[who.latest_club]]


def group_means(who: Hierarchy, values: np.ndarray) -> np.ndarray:
    """By comparison group and column of `values`, over the players' minutes."""
    groups, time = who.groups[who.latest_club], who.per_player(who.appearances.nineties)
    sums = np.column_stack([np.bincount(groups, time * column) for column in values.T])
    return sums / np.bincount(groups, time).clip(1e-9)[:, None]


def impact_tables(problem: ImpactProblem) -> Frames:
    panel, who, totals = problem.panel, problem.who, Totals.of(problem, DRAWS)
    margin, scoring = totals.layer, problem.scoring()
    scoring_parameters = scoring.fit()[0]
    styles = scoring.ratings(scoring_parameters)
    mean_style = np.average(styles[:, 0], weights=who.per_player(who.appearances.nineties))
    style = styles[:, 0] - mean_style
    from_league = who.own_shares @ (who.club_levels @ margin.league_levels(totals.parameters)) / panel.team_size
    from_league, from_prior, from_own = centred(
        who, np.column_stack([from_league, margin.prior.means, margin.own_parts(totals.parameters)])
    ).T
    players = roster(panel, who).with_columns(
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
    newcomer = margin.club_levels(totals.parameters)[:, 0] / panel.team_size + margin.prior.of_newcomer
    newcomer -= group_means(who, margin.ratings(totals.parameters))[who.groups, 0]
    newcomer_style = scoring.club_levels(scoring_parameters)[:, 0] / panel.team_size - mean_style
    clubs = club_roster(panel, who).with_columns(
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
        "league_strengths": league_strengths("impact", panel, who, np.column_stack([totals.ratings, totals.draws])),
        "pairs": pairs(panel, who, ridge.design.starts, ridge.weights[:, 0], residuals, ridge.stint_weights),
    }


def _effects(
    problem: ImpactProblem, totals: Totals, scoring: Layer, scoring_parameters: np.ndarray, mean_style: float
) -> pl.DataFrame:
    margin, panel = totals.layer, problem.panel
    fixed = fixed_effects(
        panel, problem.window, totals.parameters[margin.blocks["fixed"], 0], margin.ridge.stint_weights > 0
    )
    overall = {
        "goals_per_match": scoring_parameters[scoring.blocks["fixed"], 0][0] + 2 * panel.team_size * mean_style,
        **{f"{name}_spread": getattr(margin.spreads, name) for name in ("own", "club", "league")},
    }
    by_league = (
        pl.DataFrame(
            {
                "league": panel.competitions.gather(layer.competitions),
                "estimate": layer.competition_effects(parameters, layer.competitions)[:, 0],
            }
        ).with_columns(term=f"{term}:" + pl.col("league"))
        for term, layer, parameters in (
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
