"""Expected line-ups."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from pm_pipeline.feeds.schema import TRANSFERS
from pm_pipeline.forecasting.lineups import filling
from pm_pipeline.ratings.design.outside import Outside
from pm_pipeline.ratings.design.selections import expected_lineups
from pm_pipeline.ratings.design.timeline import Timeline

NOBODY = pl.Series(dtype=pl.String)


def lineups_on(timeline, day):
    return expected_lineups(timeline, timeline.before(day, 730), NOBODY)


@pytest.mark.parametrize("seed", range(5))
def test_filling_multiplies_each_groups_odds_by_one_number(seed):
    rng = np.random.default_rng(seed)
    chances, groups = rng.uniform(0.001, 0.999, 60), np.arange(60) % 3
    chances[:2] = 0, 1
    filled = filling(chances, groups, np.array([1, 10, 19]))
    assert np.bincount(groups, filled) == pytest.approx([1, 10, 19])
    ratios = (filled[2:] / (1 - filled[2:])) / (chances[2:] / (1 - chances[2:]))
    assert [
        ratios[groups[2:] == group].std() / ratios[groups[2:] == group].mean() for group in range(3)
    ] == pytest.approx([0] * 3, abs=1e-6)
    assert filled[:2].tolist() == [0, 1]


def test_each_club_has_a_keeper_and_ten_others_and_they_foretell_the_next_eleven_better_than_the_last(simulated):
    day, corpus = dt.date(2017, 2, 1), simulated.corpus
    found = lineups_on(simulated.timeline, day)
    sums = found.group_by("team_id", is_keeper=pl.col("position") == "GK").agg(
        pl.col("p_next", "p_later").sum().round(6)
    )
    assert set(sums.drop("team_id").rows()) == {(True, 1, 1), (False, 10, 10)}
    starts = corpus.appearances.filter(first_stint=1).join(corpus.sides(), on=["match_id", "side"])
    last, coming = (
        found["player_id"].is_in(rows.filter(pl.col("date") == pick.over("team_id"))["player_id"].implode()).to_numpy()
        * 1.0
        for rows, pick in (
            (starts.filter(pl.col("date") < day), pl.col("date").max()),
            (starts.filter(pl.col("date") >= day), pl.col("date").min()),
        )
    )
    assert ((found["p_next"].to_numpy() - coming) ** 2).mean() < 0.75 * ((last - coming) ** 2).mean()


def test_a_player_who_was_sent_off_misses_the_next_match_and_no_later_one(simulated):
    cards = simulated.corpus.dismissals.join(simulated.corpus.matches, on="match_id").filter(
        pl.col("date") > dt.date(2017, 1, 1)
    )
    found = lineups_on(simulated.timeline, cards["date"].min() + dt.timedelta(days=1))
    his = found.filter(player_id=cards.sort("date")["player_id"][0]).row(0, named=True)
    assert his["is_suspended"]
    assert his["p_next"] < his["p_later"] / 2


def test_a_player_who_has_played_for_another_club_has_left(simulated):
    found, corpus = lineups_on(simulated.timeline, day := dt.date(2017, 9, 1)), simulated.corpus
    played = corpus.appearances.join(corpus.sides().filter(pl.col("date") < day), on=["match_id", "side"]).sort("date")
    clubs = played.group_by("player_id").agg(pl.col("team_id").last(), count=pl.col("team_id").n_unique())
    assert found.join(clubs, on=["player_id", "team_id"], how="anti").is_empty()
    assert found.join(clubs.filter(count=2), on="player_id").height > 50


@pytest.mark.parametrize("days_before", [1, 0])
def test_a_dated_transfer_moves_a_player_from_the_day_after_it(simulated, days_before):
    day = dt.date(2017, 7, 15)
    before = lineups_on(simulated.timeline, day)
    leaver, mover = before.sort("p_later", "player_id").tail(2).to_dicts()
    buyer = before.filter(~pl.col("team_id").is_in([leaver["team_id"], mover["team_id"]]))["team_id"][0]
    transfers = TRANSFERS.from_rows(
        {
            "player_id": each["player_id"],
            "date": day - dt.timedelta(days_before),
            "from_team_id": each["team_id"],
            "to_team_id": to,
        }
        for each, to in ((leaver, "transfermarkt:abroad"), (mover, buyer))
    )
    after = lineups_on(Timeline.of(simulated.corpus, Outside(transfers=transfers)), day)
    clubs = dict(after.select("player_id", "team_id").rows())
    expected = (None, buyer) if days_before else (leaver["team_id"], mover["team_id"])
    assert (clubs.get(leaver["player_id"]), clubs[mover["player_id"]]) == expected
