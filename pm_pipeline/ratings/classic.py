"""The lecture notes' models, each for one season of one league: raw and adjusted plus-minus, and team strengths."""

import numpy as np
import polars as pl
from scipy.linalg import cho_solve
from scipy.linalg.lapack import dpstrf

from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.ridge.design_matrix import Design
from pm_pipeline.ratings.schema import ADJUSTED_PLUS_MINUS, BASIC_PLUS_MINUS, TEAM_STRENGTHS
from pm_pipeline.stints.corpus import Corpus

SPELL = ["team_id", "team", "league", "season"]
SPELL_NUMBER = pl.struct(SPELL).rank("dense")
SAME = 1e-5  # numbers nearer than this differ by the solver's error alone
NO_INFORMATION = 1e-9  # in nineties: what is left of a player, given the others, by rounding alone


def basic_plus_minus(corpus: Corpus) -> pl.DataFrame:
    """Goals and minutes are added up before dividing. The paper's example adds rates, which is its error."""
    for_side = pl.when(pl.col("side") == "home").then(1).otherwise(-1)
    stints, starts = corpus.stints, corpus.starts["stints"]
    lead = stints["goal_difference"]
    end_lead = lead + stints["home_goals"] - stints["away_goals"]
    matches = stints.group_by("match_id").agg(pl.col("minutes").sum())
    matches = matches.join(corpus.matches.select("match_id", end_lead=end_lead.gather(starts[1:] - 1)), on="match_id")
    teams = (
        corpus.sides()
        .with_columns(spell=SPELL_NUMBER)
        .join(matches, on="match_id")
        .group_by("spell", *SPELL)
        .agg(team_minutes=pl.col("minutes").sum(), team_margin=(for_side * pl.col("end_lead")).sum())
    )
    first, last = (
        starts[corpus.match_of("appearances")] + corpus.appearances[name].to_numpy() - 1
        for name in ("first_stint", "last_stint")
    )
    minutes_off = (pl.col("team_minutes") - pl.col("minutes")).round(4).abs()
    on = 90 * pl.col("plus_minus") / pl.col("minutes")
    off = pl.when(minutes_off > 0).then(90 * (pl.col("team_margin") - pl.col("plus_minus")) / minutes_off)
    players = (
        corpus.appearances_with(SPELL_NUMBER.alias("spell"))
        .with_columns(plus_minus=for_side * (end_lead.gather(last) - lead.gather(first)))
        .group_by("player_id", "spell")
        .agg(pl.col("minutes", "plus_minus").sum())
        .join(teams, on="spell")
        .with_columns(on_per_90=on, minutes_off=minutes_off, off_per_90=off, net_per_90=on - off)
    )
    return BASIC_PLUS_MINUS.conform(players).sort("player_id", "season", "league", "team_id")


def adjusted_plus_minus(season: Corpus) -> pl.DataFrame:
    timeline = Timeline.of(season)
    on, design = timeline.appearances, timeline.players_design(-1)
    time = np.bincount(on.player, on.nineties)
    ratings, is_separable = least_squares(timeline)
    # Random numbers summed over a player's stints are equal only for players with the same stints.
    marks = design.transposed_times(np.random.default_rng(0).integers(1, 2**30, (timeline.starts[-1], 1)).astype(float))
    players = pl.DataFrame(
        {
            "player_id": timeline.player_ids,
            "minutes": 90 * time,
            "rating": ratings,
            "is_separable": is_separable,
            "mark": marks[:, 0],
        }
    ).with_columns(pl.col("rating").fill_nan(None), **_league_and_season(season))
    together = pl.col("player_id").implode().over("mark").list.set_difference(pl.concat_list("player_id")).list.sort()
    return ADJUSTED_PLUS_MINUS.conform(players.with_columns(always_with=together))


def least_squares(timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """Unpenalised ratings, centred on the separable players and NaN for the rest, and who is separable.

    To find out, made-up ratings are turned into results and fitted too. Two players come back with
    the same error only if the data fixes the difference between them.
    """
    on, stints = timeline.appearances, timeline.stints
    time, terms = np.bincount(on.player, on.nineties), timeline.home_and_red_cards()
    rows = timeline.players_design(-1).beside(Design.of_columns(timeline.starts, *terms)).rows()
    made_up = np.random.default_rng(0).normal(size=rows.shape[1])
    weighted = rows.T.multiply(stints.nineties).tocsr()
    targets = np.column_stack([stints.goals @ [1, -1] / stints.nineties, rows @ made_up])
    ratings, recovered = _any_solution((weighted @ rows).toarray(), weighted @ targets)[: len(time)].T
    errors = recovered - made_up[: len(time)]
    in_order = np.sort(errors)
    commonest = in_order[(np.searchsorted(in_order, in_order + SAME) - np.arange(len(errors))).argmax()]
    is_separable = np.abs(errors - commonest) <= SAME
    if is_separable.sum() == 1:
        return np.full(len(time), np.nan), np.zeros(len(time), dtype=bool)
    centred = ratings - np.average(ratings[is_separable], weights=time[is_separable])
    return np.where(is_separable, centred, np.nan), is_separable


def _any_solution(gram: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Of normal equations that may have many. Cholesky's method with pivoting leaves the redundant terms at 0."""
    factor, pivots, rank, _ = dpstrf(gram, tol=NO_INFORMATION)
    solution, kept = np.zeros(right.shape), pivots[:rank] - 1
    solution[kept] = cho_solve((factor[:rank, :rank], False), right[kept])
    return solution


def team_strengths(season: Corpus) -> pl.DataFrame:
    """Ordinary least squares on each match's goal difference (Bradley-Terry), and on each side's goals (Rasch)."""
    teams = season.sides().select("team_id", "team").unique("team_id").sort("team_id")
    home, away = (
        season.matches[column].to_numpy()[:, None] == teams["team_id"].to_numpy()
        for column in ("home_team_id", "away_team_id")
    )
    has_home = (~season.matches["is_neutral"]).to_numpy()[:, None] / 1
    goals, one = season.matches.select("home_goals", "away_goals").to_numpy(), np.ones_like(has_home)
    margins = np.hstack([1.0 * home - away, has_home])
    sides = np.block([[home, -1.0 * away, has_home, one], [away, -1.0 * home, -has_home, one]])
    (strength,), (offence, defence) = (
        _centred_fit(design, target, teams.height, count)
        for design, target, count in ((margins, goals @ [1, -1], 1), (sides, goals.T.ravel(), 2))
    )
    teams = teams.with_columns(bradley_terry=strength, rasch_offence=offence, rasch_defence=defence)
    return TEAM_STRENGTHS.conform(teams.fill_nan(None).with_columns(**_league_and_season(season)))


def _centred_fit(design: np.ndarray, target: np.ndarray, teams: int, sets: int) -> np.ndarray:
    """Each set of team terms is free to shift as a whole. Any further freedom leaves them unknown."""
    estimates, _, rank, _ = np.linalg.lstsq(design, target)
    terms = estimates[: teams * sets].reshape(sets, teams)
    is_known = rank >= design.any(axis=0).sum() - sets
    return terms - terms.mean(axis=1, keepdims=True) if is_known else np.full(terms.shape, np.nan)


def _league_and_season(season: Corpus) -> dict[str, pl.Expr]:
    return {name: pl.lit(season.matches[name][0]) for name in ("league", "season")}
