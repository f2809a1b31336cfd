"""A match keeps its xG only if its shots can be all of its shots, and its own."""

import polars as pl
import pytest

from tests.support.homes import stints_of
from tests.support.matches import reasons

OTHER_SIDE = pl.col("side").replace({"home": "away", "away": "home"})
DAMAGES = {
    "one side": lambda shots: shots.filter(side="home"),
    "first half": lambda shots: shots.filter(pl.col("minute") <= 45),
    "second half": lambda shots: shots.filter(pl.col("minute") > 45),
    "goals only": lambda shots: shots.filter("goal"),
    "doubled": lambda shots: pl.concat([shots, shots]),
    "swapped": lambda shots: shots.with_columns(OTHER_SIDE),
    "cut off": lambda shots: shots.filter(pl.col("minute") <= 55),
    "shoot-out": lambda shots: pl.concat(
        [shots, shots.head(8).with_columns(pl.col("minute") * 0 + 90, type=pl.lit("penalty"))]
    ),
}


@pytest.fixture(scope="module")
def victim(small_tables):
    """A match in which both sides score, one of them late."""
    goals = small_tables["shots"].filter("goal").group_by("match_id")
    fit = goals.agg(fits=(pl.col("side").n_unique() == 2) & (pl.col("minute").max() > 75)).filter("fits")
    return fit["match_id"].min()


def with_shots(tables, match_id, damage):
    is_it = pl.col("match_id") == match_id
    return stints_of(
        tables | {"shots": pl.concat([damage(tables["shots"].filter(is_it)), tables["shots"].filter(~is_it)])}
    )


@pytest.mark.parametrize("damage", DAMAGES)
def test_doubtful_shots_cost_their_match_its_xg_and_nothing_else(damage, small_tables, victim):
    frames = with_shots(small_tables, victim, DAMAGES[damage])
    assert list(reasons(frames, "no xG")) == [victim]
    assert (frames["matches"].height, frames["placed_shots"]["match_id"].n_unique()) == (90, 89)


@pytest.mark.parametrize("damage", sorted(DAMAGES.keys() - {"shoot-out"}))
def test_a_whole_table_of_them_leaves_no_xg(damage, small_tables):
    frames = stints_of(small_tables | {"shots": DAMAGES[damage](small_tables["shots"])})
    assert (frames["matches"].height, frames["placed_shots"].height) == (90, 0)


@pytest.mark.parametrize(
    "disagreement",
    [
        lambda shots: shots.filter(~(pl.col("goal") & pl.col("goal").is_first_distinct())),
        lambda shots: shots.with_columns((pl.col("minute") - 1).clip(1)),
        lambda shots: pl.concat([shots, shots.filter(~pl.col("goal")).head(1)]),
    ],
)
def test_a_small_disagreement_keeps_the_xg(disagreement, small_tables, victim):
    assert with_shots(small_tables, victim, disagreement)["placed_shots"]["match_id"].n_unique() == 90


def test_shots_toward_the_wrong_goal_are_turned_round(small_tables, victim):
    frames = with_shots(small_tables, victim, lambda shots: shots.with_columns((1 - pl.col("x", "y")).name.keep()))
    expected = stints_of(small_tables)["placed_shots"]["x"].sum()
    assert frames["placed_shots"]["x"].sum() == pytest.approx(expected)
    assert list(reasons(frames, "repaired")) == [victim]


def test_a_log_that_has_only_the_goals_of_the_opponents_leaves_no_xg(small_tables):
    shots = small_tables["shots"].filter((pl.col("side") == "home") | pl.col("goal"))
    assert stints_of(small_tables | {"shots": shots})["placed_shots"].is_empty()
