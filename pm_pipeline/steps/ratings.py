"""Tuning, the ratings, and their history."""

import datetime as dt
from collections.abc import Callable, Iterable
from functools import partial

import polars as pl

from pm_pipeline.evaluation.calendar import rating_day, training_cutoff
from pm_pipeline.evaluation.history import monthly_ratings
from pm_pipeline.evaluation.schema import TUNING_GRID as TUNING_GRID_TABLE
from pm_pipeline.evaluation.schema import UNCONVERGED
from pm_pipeline.evaluation.tuning import Tuning, tune
from pm_pipeline.evaluation.walk_forward import LEARNING_SETTINGS, WalkForward
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings import classic, schema
from pm_pipeline.ratings.current import RATING_TABLES, current_ratings
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.outputs.awards import players_of_the_year
from pm_pipeline.ratings.outputs.players import PLAYERS, describe_players
from pm_pipeline.ratings.outputs.roster import without_unknown_players
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.steps.engine import Run, Step, progress, view
from pm_pipeline.steps.matches import KEEPER_SKILLS, LINKED_MATCHES, corpus, keeper_ratings, known
from pm_pipeline.steps.models import MODEL, fit_once, model_in
from pm_pipeline.steps.targets import INPLAY_MODEL, STINT_TARGETS, XG_MODEL, all_shot_xg, all_stint_targets
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import Frames, Table


def rating_date(run: Run) -> dt.date | None:
    return rating_day(known(run), run.settings)


def if_rated(compute: Callable[[Run, dt.date], Frames]) -> Callable[[Run], Frames]:
    """With nothing to rate a step's tables are empty, and the warehouse still says what was rejected."""
    return lambda run: compute(run, date) if (date := rating_date(run)) else {}


@view
def timeline(run: Run) -> Timeline:
    return Timeline.of(known(run))


@view
def targets(run: Run) -> Targets:
    return timeline(run).targets(all_shot_xg(run), all_stint_targets(run))


@view
def tuning(run: Run) -> Tuning:
    return model_in(run.read(TUNING_GRID))


def past(run: Run) -> WalkForward:
    return WalkForward(timeline(run), keeper_ratings(run), run.settings, run.store, progress)


def unconverged(notes: Iterable[str]) -> Frames:
    return {UNCONVERGED.name: UNCONVERGED.from_rows({"note": note} for note in notes)}


def tuning_cutoff(run: Run) -> tuple[dt.date, str]:
    """The day before which settings are chosen, and a digest of all that they are chosen on."""
    cutoff = training_cutoff(known(run).matches["date"])
    return cutoff, past(run).key(
        cutoff, cutoff, [run.store.version(run.ensure(step)) for step in (XG_MODEL, INPLAY_MODEL)]
    )


def _tuning_grid(run: Run, _: dt.date) -> Frames:
    cutoff, trained_on = tuning_cutoff(run)
    model = fit_once(run, "tuning", trained_on, lambda: tune(timeline(run), targets(run), cutoff, run.settings))
    notes = (f"In today's ratings, {each}." for each in model_in(model).unconverged)
    return model | {"tuning_grid": model_in(model).grid} | unconverged(notes)


def _ratings(run: Run, date: dt.date) -> Frames:
    sample = Sample(timeline(run), targets(run), timeline(run).before(date, run.settings.window_days))
    return current_ratings(sample, tuning(run).parameters, tuning(run).probits)


def _rating_history(run: Run, date: dt.date) -> Frames:
    places = run.read(PLAYER_LIST)["players"].select("player_id", "team_id", "team", "league")
    today = run.read(RATINGS)["ratings"].join(places, on="player_id", maintain_order="left")
    today = today.with_columns(rating_date=date)
    months = monthly_ratings(earlier := past(run), date)
    return {"rating_history": schema.RATING_HISTORY.concat([*months, today])} | unconverged(earlier.unconverged)


def _by_league_season(table: Table, fit: Callable[[Corpus], pl.DataFrame], run: Run) -> Frames:
    def one(key: tuple[str, str]) -> pl.DataFrame:
        league, season = key
        is_it = (pl.col("league") == league) & (pl.col("season") == season) & (pl.col("kind") == "league")
        slot = f"{table.name} {league} {season}"
        return run.store.recall(slot, known(run).fingerprint(is_it), lambda: fit(known(run).where(is_it)))

    seasons = known(run).matches.filter(pl.col("kind") == "league").select("league", "season").unique().sort(pl.all())
    return {table.name: without_unknown_players(table.concat(in_threads(one, seasons.rows())))}


TUNING_GRID = Step(
    "tuning_grid",
    "ratings",
    "One row per model, penalty and half-life: how well ratings from earlier matches forecast the next month.",
    if_rated(_tuning_grid),
    [TUNING_GRID_TABLE, MODEL, UNCONVERGED],
    needs=[STINT_TARGETS, LINKED_MATCHES],
    settings=LEARNING_SETTINGS,
)
RATINGS = Step(
    "ratings",
    "ratings",
    "One row per model and player: impact, pm, xgpm and xppm with errors. Also leagues, clubs and pairs.",
    if_rated(_ratings),
    RATING_TABLES,
    needs=[TUNING_GRID],
)
PLAYER_LIST = Step(
    "players",
    "ratings",
    "One row per player: his usual position, and where he last played.",
    lambda run: {"players": describe_players(corpus(run), known(run))},
    [PLAYERS],
    needs=[LINKED_MATCHES],
)
RATING_HISTORY = Step(
    "rating_history",
    "ratings",
    "One row per model, player and month, each from earlier matches only.",
    if_rated(_rating_history),
    [schema.RATING_HISTORY, UNCONVERGED],
    needs=[RATINGS, PLAYER_LIST, KEEPER_SKILLS],
)
PLAYERS_OF_THE_YEAR = Step(
    "players_of_the_year",
    "ratings",
    "One row per year and player with 900 minutes: the mean of the paper's three ratings, scaled from 0 to 1.",
    if_rated(
        lambda run, _: {
            "players_of_the_year": players_of_the_year(known(run), run.read(RATING_HISTORY)["rating_history"])
        }
    ),
    [schema.PLAYERS_OF_THE_YEAR],
    needs=[RATING_HISTORY],
)
BASIC_PLUS_MINUS = Step(
    "basic_plus_minus",
    "classic_ratings",
    "One row per player, club and season: goal difference with him, without him, and net.",
    lambda run: {"basic_plus_minus": without_unknown_players(classic.basic_plus_minus(known(run)))},
    [schema.BASIC_PLUS_MINUS],
    needs=[LINKED_MATCHES],
)
ADJUSTED_PLUS_MINUS = Step(
    "adjusted_plus_minus",
    "classic_ratings",
    "One row per player, league and season: weighted least squares with no penalty, where the data allows.",
    partial(_by_league_season, schema.ADJUSTED_PLUS_MINUS, classic.adjusted_plus_minus),
    [schema.ADJUSTED_PLUS_MINUS],
    needs=[LINKED_MATCHES],
)
TEAM_STRENGTHS = Step(
    "team_strengths",
    "classic_ratings",
    "One row per club, league and season: Bradley-Terry strength, and Rasch offence and defence.",
    partial(_by_league_season, schema.TEAM_STRENGTHS, classic.team_strengths),
    [schema.TEAM_STRENGTHS],
    needs=[LINKED_MATCHES],
)
