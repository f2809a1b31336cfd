"""What is left of a season, and its simulation."""

import datetime as dt
from itertools import combinations, permutations, product

import numpy as np
import polars as pl
import pytest

from pm_pipeline.forecasting import season
from pm_pipeline.forecasting.forecaster import Forecaster
from pm_pipeline.forecasting.schedule import OVER, rest_of_season
from pm_pipeline.forecasting.schema import CLUB_LEVELS
from pm_pipeline.ratings.schema import EFFECTS, LEAGUE_GAPS

CLUBS = "ABCDEF"
ROUND_ROBIN = [*combinations(CLUBS, 2), *((b, a) for a, b in combinations(CLUBS, 2))]
TODAY = dt.date(2024, 4, 1)


def matches_of(pairs, played=None, start=dt.date(2023, 8, 1)):
    """Each that is `played` ends 1-0."""
    rows = [
        (
            a,
            b,
            start + dt.timedelta(days=240 * at // len(pairs)),
            *((1, 0) if played is None or at < played else (None, None)),
        )
        for at, (a, b) in enumerate(pairs)
    ]
    schema = {"home_team_id": str, "away_team_id": str, "date": pl.Date, "home_goals": int, "away_goals": int}
    return pl.DataFrame(rows, schema, orient="row").with_columns(is_neutral=False, season=pl.lit("2023-24"))


@pytest.mark.parametrize(
    ("pairs", "played", "previous", "expected"),
    [
        (ROUND_ROBIN, 20, [], ROUND_ROBIN[20:]),
        (ROUND_ROBIN[:20], None, [], ROUND_ROBIN[20:]),
        (ROUND_ROBIN[:25], 20, [*ROUND_ROBIN, ("A", "Z")], ROUND_ROBIN[20:]),
        (ROUND_ROBIN[:20], None, ROUND_ROBIN * 2, ROUND_ROBIN[20:] + ROUND_ROBIN),
        (ROUND_ROBIN + ROUND_ROBIN[:15], 20, [], ROUND_ROBIN[20:] + ROUND_ROBIN[:15]),
        (ROUND_ROBIN, None, [], OVER),
        ([*ROUND_ROBIN, ("A", "B")], None, [], OVER),
        (ROUND_ROBIN[:20], None, ROUND_ROBIN + ROUND_ROBIN[:15], "cannot be simulated"),
        (ROUND_ROBIN[:10], None, ROUND_ROBIN[:15], "cannot be simulated"),
        ([("A", "B"), ("C", "D")], 1, [], "Too few"),
    ],
    ids=[
        "listed",
        "inferred",
        "both",
        "four rounds",
        "three rounds listed",
        "over",
        "play-off",
        "split",
        "one round",
        "first day",
    ],
)
def test_the_rest_of_a_season(pairs, played, previous, expected):
    rest = rest_of_season(matches_of(pairs, played), matches_of(previous), TODAY)
    if isinstance(expected, str):
        assert (rest.fixtures, expected in rest.note) == (None, True)
    else:
        assert sorted(rest.fixtures.select("home_team_id", "away_team_id").rows()) == sorted(expected)


def test_a_season_that_was_abandoned_or_whose_start_is_missing_is_not_simulated():
    assert rest_of_season(matches_of(ROUND_ROBIN[:20]), matches_of([]), dt.date(2024, 12, 1)).note == OVER
    late = matches_of(ROUND_ROBIN[15:25], start=dt.date(2024, 1, 1))
    assert "begins in the middle" in rest_of_season(late, matches_of([]), TODAY).note


def forecaster_of(level_error):
    levels = CLUB_LEVELS.from_rows(
        {"team_id": club, "team": club, "strength": strength, "strength_next": strength, "level_error": level_error}
        | {"extra_goals": 0.0, "comparison_group": 1, "known_from": "L"}
        for club, strength in zip("ABC", (0.6, 0.0, -0.3), strict=True)
    )
    terms = {"probit_slope": 0.65, "probit_home": 0.22, "probit_draw_band": 0.35}
    effects = EFFECTS.from_rows({"term": term, "estimate": estimate} for term, estimate in terms.items())
    return Forecaster(levels, effects, LEAGUE_GAPS.from_rows())


def test_with_no_doubt_the_simulation_agrees_with_counting_every_outcome(monkeypatch):
    monkeypatch.setattr(season, "UNSEEN", 0)
    monkeypatch.setattr(season, "DRIFT", 0)
    matches, forecaster = matches_of(list(permutations("ABC", 2)), 2), forecaster_of(0.0)
    chances = forecaster.forecast(matches[2:])[0].select("p_home", "p_draw", "p_away").to_numpy()
    points, surely_first, maybe_first = np.zeros((3, 3))
    for results in product(range(3), repeat=4):
        won, chance = np.array([6, 0, 0]), chances[range(4), results].prod()
        for (a, b), result in zip(matches[2:].select("home_team_id", "away_team_id").rows(), results, strict=True):
            won[[CLUBS.index(a), CLUBS.index(b)]] += season.POINTS[result]
        points += chance * won
        maybe_first += chance * (won == won.max())
        surely_first += chance * (won == won.max()) * ((won == won.max()).sum() == 1)
    table = season.final_table(forecaster, forecaster.levels, matches[:2], matches[2:]).sort("team")
    assert table.select("played", "points_now").rows() == [(2, 6), (1, 0), (1, 0)]
    assert table["points"].to_numpy() == pytest.approx(points, abs=0.07)
    assert (
        (surely_first - 0.01 <= table["p_first"].to_numpy()) & (table["p_first"].to_numpy() <= maybe_first + 0.01)
    ).all()
    assert np.array(table["p_places"].to_list()).sum(axis=0) == pytest.approx([1, 1, 1])


def test_doubt_about_the_ratings_widens_the_range():
    fixtures = matches_of(list(permutations("ABC", 2)) * 8, 0)
    sure, unsure = (
        season.final_table(each, each.levels, fixtures[:0], fixtures)
        .select(pl.col("points_high") - pl.col("points_low"))
        .mean()
        .item()
        for each in map(forecaster_of, (0.0, 0.5))
    )
    assert unsure > 1.5 * sure
