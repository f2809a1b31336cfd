"""Publishing the warehouse."""

import datetime as dt
import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from pm_pipeline.evaluation.schema import UNCONVERGED
from pm_pipeline.feeds.schema import FEED, MATCHES, NO_XG, PARTITION
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import Publication
from pm_pipeline.home import FORMAT_VERSION, Home
from pm_pipeline.inplay.hazards import PRIOR_MATCHES
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.settings import RESULT_SETTINGS
from pm_pipeline.steps import (
    evaluation,
    forecasts,
    history,
    inplay,
    matches,
    outside,
    players,
    ratings,
    recruitment,
    targets,
    xg,
)
from pm_pipeline.steps.long_tables import long_tables, stored_rows
from pm_pipeline.steps.matches import corpus, known, linked
from pm_pipeline.steps.sources import FOUND, STATES, league_seasons, manual_links, source_files
from pm_pipeline.steps.stints import stints
from pm_pipeline.stints.schema import WAITING_MATCHES
from pm_pipeline.store.schema import FEEDS, FIT, LEAGUE_SEASONS, NOTES
from pm_pipeline.store.warehouse import Rows, publish
from pm_pipeline.table import Frames, digest
from pm_pipeline.version import release

PUBLISHED = (
    matches.linked_matches,
    outside.odds,
    outside.valuations,
    outside.fifa_ratings,
    outside.leagues,
    matches.keeper_skills,
    inplay.inplay_model,
    xg.shot_xg,
    inplay.win_probabilities,
    targets.stint_targets,
    xg.xg_calibration,
    ratings.tuning_grid,
    ratings.ratings,
    players.players,
    *history.HISTORY,
    history.match_features,
    history.players_of_the_year,
    forecasts.fixture_forecasts,
    forecasts.season_forecasts,
    recruitment.projections,
    recruitment.player_values,
    players.basic_plus_minus,
    players.adjusted_plus_minus,
    players.team_strengths,
    evaluation.backtest,
    evaluation.reliability,
    evaluation.player_tests,
)


def _write(inputs: Inputs, home: Home) -> list[Path]:
    listed = inputs.read(stints, MATCHES, WAITING_MATCHES)
    studied, sources = inputs.read(xg.xg_study), inputs.read(source_files)
    unstudied = inputs.read(xg.xg_calibration)["xg_scores"].join(studied["xg_scores"], on="shot_type", how="anti")
    about = {
        "xg_scores": pl.concat([studied["xg_scores"], unstudied]),
        "fit": _fit(inputs),
        "notes": NOTES.from_rows({"note": note} for note in _notes(inputs)),
        "feeds": _feeds(inputs, listed["matches"]),
        "league_seasons": _league_seasons(inputs, listed, sources[STATES.name]),
    }
    stored = {table.name: stored_rows(inputs, each, table) for each in PUBLISHED for table in each.tables}
    held = {name: [Rows.of(frame)] for name, frame in (corpus(inputs).frames() | studied | sources | about).items()}
    settled, fingerprint, recent = long_tables(inputs, listed["matches"])
    publish(home, settled, digest(warehouse.code_version, fingerprint), {**stored, **held, **recent})
    return []


def _fit(inputs: Inputs) -> pl.DataFrame:
    settings = inputs.settings.of_results()
    fit = {
        "rating_date": ratings.rating_date(inputs),
        "is_simulated": corpus(inputs).matches["is_simulated"].any(),
        "settings": json.dumps(settings),
        "inputs": digest(inputs.version(source_files), inputs.version(manual_links), settings),
        "release": release(),
        "code_version": warehouse.code_version,
        "format_version": FORMAT_VERSION,
        "published_at": dt.datetime.now(dt.UTC).replace(tzinfo=None),
    }
    return FIT.from_rows([fit])


def _notes(inputs: Inputs) -> Iterator[str]:
    yield from linked(inputs)["link_notes"]["note"]
    if ratings.rating_date(inputs) is None:
        yield "Nothing could be rated: the sources hold no sound match."
        return
    fits = (inputs.read(each, UNCONVERGED)[UNCONVERGED.name] for each in PUBLISHED if UNCONVERGED in each.tables)
    yield from pl.concat(fits)["note"].unique(maintain_order=True)
    if untuned := ratings.tuning(inputs).untuned:
        yield f"Too few matches to tune on: defaults are in use for {', '.join(untuned)}."
    shot_types = known(inputs).placed_shots["shot_type"].unique()
    if shot_types.is_empty():
        yield "No match has shots, so there is no xG or xgpm, and impact rests on goals alone."
    elif untrained := [each for each in xg.fitted_xg(inputs).untrained if each in shot_types]:
        yield f"Too few shots to fit an xG model for {', '.join(untrained)}: the default formula is in use."
    if inputs.is_out_of_date(xg.xg_study):
        yield "The xG study was made before the data or the xG model last changed: `plusminus study` renews it."
    if inplay.hazards(inputs).matches < PRIOR_MATCHES:
        yield "Too few matches to fit the in-play model: it rests mostly on default scoring rates."


def _feeds(inputs: Inputs, sound: pl.DataFrame) -> pl.DataFrame:
    priced = linked(inputs)["matches"].join(inputs.read(outside.odds)["odds"], on="match_id", how="semi")
    dated = [
        sound.select(FEED, "date"),
        priced.select(feed=pl.lit("odds"), date="date"),
        inputs.read(outside.valuations)["valuations"].select(feed=pl.lit("valuations"), date="date"),
    ]
    return FEEDS.conform(pl.concat(dated).group_by("feed").agg(last_date=pl.col("date").max())).sort("feed")


def _league_seasons(inputs: Inputs, stored: Frames, states: pl.DataFrame) -> pl.DataFrame:
    accepted = linked(inputs)
    sound = stored["matches"].with_columns(
        is_duplicate=pl.col("match_id").is_in(list(same_as(accepted["links"], "match")))
    )
    counted = {
        "loaded": sound.join(accepted["matches"], on="match_id", how="semi"),
        "rejected": accepted["rejected_matches"],
        "without_xg": accepted["match_findings"].filter(outcome=NO_XG),
        "waiting": stored["waiting_matches"],
        "duplicates": sound.filter("is_duplicate"),
    }
    facts = [rows.group_by(PARTITION).len(name) for name, rows in counted.items()]
    facts += [sound.group_by(PARTITION).agg(last_date=pl.col("date").max()), inputs.read(league_seasons)[FOUND.name]]
    for each in facts:
        states = states.join(each, on="partition", how="left", maintain_order="left")
    return LEAGUE_SEASONS.conform(states.with_columns(pl.col(*counted).fill_null(0)))


warehouse = Publication(
    name="warehouse",
    group="published",
    description="`warehouse.duckdb`: every table, from one consistent fit, with the inputs and settings that made it.",
    module=__name__,
    folders=("sql/warehouse",),
    reads=[source_files, league_seasons, manual_links, *PUBLISHED, corpus, xg.fitted_xg],
    uses_latest=[xg.xg_study],
    settings=RESULT_SETTINGS,
    path=lambda home: home.warehouse,
    write=_write,
)
