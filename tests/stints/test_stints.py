import polars as pl
import pytest

from tests.support.homes import stints_of
from tests.support.matches import match, together


@pytest.mark.parametrize(
    ("unsound", "reason"),
    [
        (match(starters=10), "the home side has 10 starters"),
        (match((5, "goal", "H9"), score=(2, 0)), "its goals add up to 1-0, but the score is 2-0"),
        (match((60, "substitution", "H14", "H15")), "tables:H14 is substituted in minute 60, but is not on the pitch"),
        (match((30, "red_card", "H2"), (60, "substitution", "H2", "H12")), "is not on the pitch"),
    ],
)
def test_an_unsound_match_is_rejected_with_its_reason_and_the_rest_go_on(unsound, reason):
    frames = stints_of(together(unsound, match(number=2)))
    assert reason in frames["rejected_matches"]["reason"].item()
    assert frames["matches"]["match_id"].to_list() == frames["stints"]["match_id"].to_list() == ["tables:2"]


def test_within_a_minute_a_goal_comes_before_a_change():
    stints = stints_of(match((60, "substitution", "H9", "H12"), (60, "goal", "H9")))["stints"]
    assert stints.select("minutes", "home_goals").rows() == [(59.5, 1), (30.5, 0)]


def test_a_goal_in_minute_46_follows_the_half_time_change():
    stints = stints_of(match((46, "substitution", "H9", "H12"), (46, "goal", "H12")))["stints"]
    assert stints.select("minutes", "home_goals").rows() == [(45, 0), (45, 1)]


def test_minute_93_of_a_league_match_is_stoppage_time():
    assert stints_of(match(("45+2", "goal", "H9"), (93, "goal", "H9")))["stints"]["minutes"].sum() == 95


def test_of_two_who_go_off_together_the_unreplaced_one_is_named():
    frames = stints_of(match((60, "substitution", "H1"), (60, "substitution", "H2", "H12")))
    assert frames["dismissals"].select("player_id", "is_red_card").rows() == [("tables:H1", False)]


def test_a_scorer_off_the_pitch_rejects_nothing():
    assert stints_of(match((10, "goal", "H15")))["stints"]["home_goals"].to_list() == [1]


def test_an_entrant_who_is_already_on_stands_for_somebody_unknown():
    frames = stints_of(match((60, "substitution", "H9", "H2")))
    assert frames["stints"]["manpower"].to_list() == [0, 0]
    assert "unknown-player" in frames["appearances"].filter(first_stint=2)["player_id"].item()


def test_simulated_matches_keep_every_minute_goal_and_player(simulated):
    corpus, tables = simulated.corpus, simulated.tables
    totals = (
        corpus.stints.group_by("match_id").agg(pl.col("minutes", "home_goals", "away_goals").sum()).sort("match_id")
    )
    assert (
        totals.select("home_goals", "away_goals").rows() == tables["matches"].select("home_goals", "away_goals").rows()
    )
    assert totals["minutes"].to_list() == pytest.approx([90] * totals.height)
    assert corpus.stints["minutes"].min() > 0
    lost = (90.5 - tables["events"].filter(type="red_card")["minute"]).sum()
    assert corpus.appearances["minutes"].sum() == pytest.approx(22 * 90 * totals.height - lost)
