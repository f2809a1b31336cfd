import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm

from pm_pipeline.ratings import classic
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.stints.schema import APPEARANCES
from pm_pipeline.table import nulls
from tests.support.homes import stints_of
from tests.support.matches import match, together


@pytest.fixture(scope="module")
def season(simulated):
    return simulated.corpus.where((pl.col("league") == "Simulated League 1") & (pl.col("season") == "2016-17"))


def test_the_papers_worked_example():
    first = match((20, "goal", "A9"), (60, "substitution", "H11", "H12"))
    goals = [(minute, "goal", "H9") for minute in (10, 20, 30, 70, 80)]
    second = match(*goals, (60, "substitution", "H12", "H11"), number=2, starters=[*range(1, 11), 12])
    him = classic.basic_plus_minus(Corpus.of(stints_of(together(first, second)))).filter(player_id="tables:H11")
    assert him.select("minutes", "plus_minus", "on_per_90", "off_per_90", "net_per_90").row(0) == pytest.approx(
        (90, 1, 1, 3, -2)
    )


def test_adjusted_plus_minus_agrees_with_statsmodels_and_with_the_null_space(season):
    timeline = Timeline.of(season)
    players, stints = timeline.players_design(-1).times(np.eye(len(timeline.player_ids))), timeline.stints
    rows = np.column_stack([players, *timeline.home_and_red_cards()])
    theirs = sm.WLS(stints.goals @ [1, -1] / stints.nineties, rows, stints.nineties).fit().params[: players.shape[1]]
    ours = classic.adjusted_plus_minus(season)
    is_separable = ours["is_separable"].to_numpy()
    assert np.ptp((ours["rating"].to_numpy() - theirs)[is_separable]) < 1e-6
    unknowable = (np.eye(rows.shape[1]) - np.linalg.pinv(rows) @ rows)[: players.shape[1]]
    assert (np.abs(unknowable - unknowable[is_separable.argmax()]).max(axis=1) < 1e-8).tolist() == is_separable.tolist()
    assert 0.3 < is_separable.mean() < 1
    assert ours["rating"].is_null().to_list() == (~is_separable).tolist()


def test_players_who_are_always_together_are_named():
    rated = classic.adjusted_plus_minus(
        Corpus.of(stints_of(match((60, "substitution", "H1", "H12"), (60, "substitution", "H2", "H13"))))
    )
    assert rated.filter(player_id="tables:H1")["always_with"].to_list() == [["tables:H2"]]
    assert not rated["is_separable"].any()


def test_with_one_player_a_side_it_is_bradley_terry(season):
    level = season.where(~pl.col("match_id").is_in(season.dismissals["match_id"].implode()))
    whole_matches = level.stints.group_by("match_id").agg(pl.col("minutes").sum(), last_stint=pl.col("stint").max())
    clubs = (
        level.sides()
        .join(whole_matches, on="match_id")
        .with_columns(nulls("position", "role"), player_id="team_id", first_stint=1)
    )
    ratings, _ = classic.least_squares(
        Timeline.of(Corpus.of(level.frames() | {"appearances": APPEARANCES.conform(clubs)}))
    )
    assert np.ptp(ratings - classic.team_strengths(level)["bradley_terry"].to_numpy()) < 1e-8


def test_in_a_full_round_robin_team_strengths_have_closed_forms(season):
    teams, n = classic.team_strengths(season), 16
    sides = pl.concat(
        season.matches.select(team=f"{a}_team", scored=f"{a}_goals", conceded=f"{b}_goals")
        for a, b in (("home", "away"), ("away", "home"))
    )
    means = sides.group_by("team").mean().sort("team")
    scored, conceded = (means[name].to_numpy() - means[name].mean() for name in ("scored", "conceded"))
    assert teams["bradley_terry"].to_list() == pytest.approx((scored - conceded) * (n - 1) / n)
    assert teams["rasch_offence"].to_list() == pytest.approx((scored * (n - 1) + conceded) * (n - 1) / (n * (n - 2)))
    assert (teams["rasch_offence"] + teams["rasch_defence"]).to_list() == pytest.approx(
        teams["bradley_terry"].to_list()
    )
