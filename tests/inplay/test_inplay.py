import numpy as np
import polars as pl
import pytest

from pm_pipeline.inplay.hazards import BIN_EDGES, fit_hazards
from pm_pipeline.inplay.probabilities import LARGEST_LEAD, result_chances
from pm_pipeline.inplay.targets import win_probabilities

LEAGUE = "Simulated League 1"


@pytest.fixture(scope="module", params=["fitted", "from one match"])
def chances(request, simulated):
    hazards = simulated.hazards if request.param == "fitted" else fit_hazards(simulated.corpus.latest(1))
    return result_chances(hazards, LEAGUE, is_neutral=False)


def test_chances_add_up_to_one(chances):
    assert np.abs(chances.sum(axis=-1) - 1).max() < 1e-12


@pytest.mark.parametrize("axis", [1, 2], ids=["goals", "red cards"])
def test_a_goal_or_an_extra_man_helps(chances, axis):
    change = np.diff(chances[:90, LARGEST_LEAD - 3 : LARGEST_LEAD + 4], axis=axis)
    assert (change[..., 0] > 0).all()
    assert (change[..., 2] < 0).all()


def test_neutral_ground_favours_nobody(simulated):
    home, _, away = result_chances(simulated.hazards, LEAGUE, is_neutral=True)[0, LARGEST_LEAD, 3]
    assert home == pytest.approx(away)


@pytest.mark.parametrize("state", [(0, 0, 0), (40, -1, 1), (80, 1, -2)])
def test_the_exact_chances_agree_with_playing_the_hazards_out(simulated, state):
    hazards, rng, count, slices = simulated.hazards, np.random.default_rng(0), 40_000, 8
    lead, men = np.full(count, state[1]), np.full(count, state[2])
    for clock in np.arange(state[0], 90, 1 / slices):
        time_bin, cut = np.digitize(clock, BIN_EDGES) - 1, lead.clip(-3, 3)
        rates = [
            hazards.goals[v, time_bin, 3 + s * cut, 3 + s * men] * hazards.league_factors[LEAGUE][v]
            for v, s in enumerate((1, -1))
        ]
        home, away, sent_home, sent_away = (
            rng.random(count) < rate / slices for rate in [*rates, *[hazards.red_cards[time_bin]] * 2]
        )
        lead, men = lead + home - away, (men - sent_home + sent_away).clip(-3, 3)
    exact = result_chances(hazards, LEAGUE, False)[state[0], LARGEST_LEAD + state[1], 3 + state[2]]
    assert exact == pytest.approx([(lead > 0).mean(), (lead == 0).mean(), (lead < 0).mean()], abs=0.008)


def test_the_planted_rates_are_recovered(simulated):
    level = (simulated.hazards.goals[:2, :, 3] * np.diff(BIN_EDGES)[:, None]).sum(axis=1)  # by venue and manpower
    assert level[0, 3] - level[1, 3] == pytest.approx(0.35, abs=0.1)
    assert level[0, 2] - level[1, 4] == pytest.approx(0.35 - 1.3, abs=0.35)


def test_xp_changes_add_up_to_the_result_less_the_kick_off_expectation(simulated):
    path = win_probabilities(simulated.corpus, simulated.hazards)
    expected = path.filter(moment=1).select("match_id", expected=3 * (pl.col("p_home") - pl.col("p_away")))
    found = (
        simulated.stint_targets.group_by("match_id")
        .agg(pl.col("xp_change").sum())
        .join(expected, on="match_id")
        .join(simulated.corpus.matches, on="match_id")
    )
    result = 3 * (found["home_goals"] - found["away_goals"]).sign()
    assert found.height == 2048
    assert (found["xp_change"] - (result - found["expected"])).abs().max() < 1e-9
    final = path.group_by("match_id").last().join(found, on="match_id")
    assert (final["p_home"].round(9) == (final["home_goals"] > final["away_goals"]).cast(float)).all()
