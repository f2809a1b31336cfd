"""When a club begins a season, and when it counts as promoted."""

import datetime as dt

import numpy as np
import polars as pl

from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.model import IMPACT
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from pm_pipeline.stints.corpus import Corpus
from tests.support.homes import only, prepared, stints_of


def test_a_cup_that_is_not_marked_as_one_begins_no_season():
    tables = simulate(Plan(440, leagues=2, clubs=10), seed=0)
    sample = prepared(tables | {"matches": tables["matches"].drop("kind")}).sample
    timeline, replay = sample.timeline, IMPACT.fit(sample, IMPACT.default).replay
    mornings = tables["matches"]["date"].unique().sort() + dt.timedelta(days=1)
    seasons = [replay.state_after(timeline.before(day, 1)).clubs.season for day in mornings]
    begun = np.count_nonzero(np.diff(seasons, axis=0, prepend=-1))
    ratings = IMPACT.fit(sample, IMPACT.default).ratings()
    assert (begun, ratings["rating"].is_finite().all()) == (20 * tables["matches"]["season"].n_unique(), True)


def test_a_club_is_promoted_only_into_a_league_whose_last_season_is_known(small_tables):
    is_last = pl.col("season") == "2018-19"
    newcomer = pl.when(is_last).then(pl.col("home_team", "away_team").replace("Simulated Club 1-01", "Simulated Town"))
    tables = small_tables | {
        "matches": small_tables["matches"].with_columns(newcomer.otherwise(pl.col("home_team", "away_team")))
    }
    whole, with_a_gap = (
        Timeline.of(Corpus.of(stints_of(each))) for each in (tables, only(tables, pl.col("season") != "2017-18"))
    )
    assert (whole.matches.is_promoted.sum(), with_a_gap.matches.is_promoted.sum()) == (10, 0)
