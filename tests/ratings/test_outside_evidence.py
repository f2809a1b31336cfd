"""What impact makes of market values, FIFA's ratings, odds, ages and tiers, on simulated leagues."""

import datetime as dt
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pm_pipeline.api import rate
from pm_pipeline.ratings.design.outside import Outside
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.model import CLUB, IMPACT
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support.homes import prepared
from tests.support.opinions import chances_of, valuations_of, with_prefix

DAY = dt.date(2017, 11, 1)


def fitted(data, model=IMPACT, corpus=None, **outside):
    timeline = Timeline.of(corpus or data.corpus, Outside(**outside))
    return model.fit(Sample(timeline, replace(data.sample.targets), data.sample.window), model.default)


def agreement(fit, data):
    return fit.ratings().join(data.truth, on="player_id").select(pl.corr("rating", "truth")).item()


@pytest.fixture(scope="module")
def values(simulated):
    return with_prefix(valuations_of(simulated.tables))


@pytest.fixture(scope="module")
def odds(simulated):
    return with_prefix(chances_of(simulated.tables)).with_columns(bookmaker=pl.lit("pinnacle_closing"))


def test_values_and_fifas_ratings_bring_the_ratings_nearer_the_truth(simulated, values):
    overall = values.select("player_id", "date", overall=73 + 5 * (pl.col("value_eur").log() - 15))
    plain, valued, by_fifa = (
        fitted(simulated),
        fitted(simulated, valuations=values),
        fitted(simulated, fifa_ratings=overall),
    )
    assert min(agreement(valued, simulated), agreement(by_fifa, simulated)) > agreement(plain, simulated) + 0.15
    assert plain.ratings()["from_opinion"].abs().max() == 0 < valued.ratings()["from_opinion"].std()


def test_values_that_know_nothing_lose_their_weight(simulated, values):
    shuffled = values.with_columns(pl.col("value_eur").shuffle(0)).with_columns(
        pl.col("value_eur").first().over("player_id")
    )
    good, bad = (
        fitted(simulated, valuations=each).tables()["effects"].filter(term="weight:value")["estimate"].item()
        for each in (values, shuffled)
    )
    assert bad < 0.015 < 0.035 < good


@pytest.mark.parametrize("model", [IMPACT, CLUB], ids=lambda model: model.name)
def test_earlier_odds_bring_the_forecasts_nearer_the_truth(model, simulated, odds):
    later = simulated.timeline.between(DAY, dt.date.max)
    truth = simulated.corpus.matches[later.matches].join(odds, on="match_id", maintain_order="left")["lead"].to_numpy()
    plain, priced = (np.std(fitted(simulated, model, **more).edges(later) - truth) for more in ({}, {"odds": odds}))
    assert priced < 0.8 * plain


@pytest.mark.parametrize("model", [IMPACT, CLUB], ids=lambda model: model.name)
def test_a_days_own_odds_and_the_values_from_that_day_on_change_none_of_its_forecasts(model, simulated, values, odds):
    day = simulated.corpus.matches.filter(pl.col("date") >= DAY)["date"][0]
    changed = {
        "valuations": pl.concat(
            [values.filter(pl.col("date") < day), values.unique("player_id").with_columns(date=day, value_eur=1e9)]
        ),
        "odds": odds.filter(pl.col("date") != day),
    }
    fits = fitted(simulated, model, valuations=values, odds=odds), fitted(simulated, model, **changed)
    until, after = (
        simulated.timeline.between(dt.date.min, day + dt.timedelta(1)),
        simulated.timeline.between(day, dt.date.max),
    )
    assert np.array_equal(*(fit.edges(until) for fit in fits))
    assert not np.allclose(*(fit.edges(after) for fit in fits))


def test_the_age_curve_is_learned(simulated):
    """The better players are made the younger, against the default curve."""
    born = simulated.truth.select(
        "player_id", birth_date=pl.date(1993, 1, 1) + pl.duration(days=(15_000 * pl.col("truth")).cast(int))
    )
    people = simulated.corpus.people.drop("birth_date").join(born, on="player_id")
    effects = fitted(simulated, corpus=replace(simulated.corpus, people=people)).tables()["effects"]
    assert effects.filter(term="weight:years_under_25")["estimate"].item() > 0


def test_tiers_order_leagues_that_nothing_else_connects_and_say_how_firmly():
    data = prepared(simulate(Plan(90, leagues=3, clubs=6, cup_rounds=0), seed=0))
    names = data.timeline.competitions
    tables = fitted(data, leagues=pl.DataFrame({"league": names, "country": "Nowhere", "tier": [3, 1, 2]})).tables()
    assert tables["league_strengths"]["league"].to_list() == names.gather([1, 2, 0]).to_list()
    gaps = [
        each["league_gaps"].filter(league=names[1], other_league=names[2]) for each in (tables, fitted(data).tables())
    ]
    assert [each["is_barely_connected"].item() for each in gaps] == [False, True]


def test_the_order_in_which_dates_are_asked_for_changes_nothing(simulated):
    def ratings(months):
        targets, timeline = replace(simulated.sample.targets), simulated.timeline
        samples = {month: Sample(timeline, targets, timeline.before(dt.date(2017, month, 1), 730)) for month in months}
        found = {month: IMPACT.fit(sample, IMPACT.default).ratings() for month, sample in samples.items()}
        return pl.concat(found[month] for month in sorted(found))

    assert_frame_equal(ratings([1, 3, 9, 11]), ratings([9, 1, 11, 3]), check_exact=True)


def test_a_setting_turns_the_values_off(small_tables):
    tables = {name: frame for name, frame in small_tables.items() if name != "truth"}
    on, off = (
        rate(**tables, valuations=valuations_of(small_tables), use_valuations=each)["ratings"] for each in (True, False)
    )
    assert on["from_opinion"].abs().max() > 0.02
    assert_frame_equal(off, rate(**tables)["ratings"], rel_tol=0, abs_tol=1e-9)
