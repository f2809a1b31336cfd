"""The last two steps, whose results lie outside the store: the warehouse and the report."""

import datetime as dt
import json
from collections.abc import Iterator

import polars as pl

from pm_pipeline.evaluation.schema import UNCONVERGED
from pm_pipeline.feeds.schema import MATCHES, NO_XG, PARTITION
from pm_pipeline.home import FORMAT_VERSION
from pm_pipeline.inplay.hazards import PRIOR_MATCHES
from pm_pipeline.linking.link import same_as
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.report.site import write_report
from pm_pipeline.steps.engine import Run, progress
from pm_pipeline.steps.graph import REFIT_STEPS
from pm_pipeline.steps.matches import STINTS, corpus, known, linked
from pm_pipeline.steps.models import MODEL
from pm_pipeline.steps.ratings import rating_date, tuning
from pm_pipeline.steps.targets import XG_CALIBRATION, XG_STUDY, hazards, xg_model
from pm_pipeline.stints.schema import WAITING_MATCHES
from pm_pipeline.store.database import read_tables
from pm_pipeline.store.receipts import is_published, sign
from pm_pipeline.store.schema import FIT, LEAGUE_SEASONS, NOTES, SOURCE_FILES
from pm_pipeline.store.warehouse import publish, swap_in
from pm_pipeline.table import Frames
from pm_pipeline.version import code_version, release


def ensure_warehouse(run: Run) -> bool:
    """True if it had to be made. Every table comes from this one run's view, so they are one fit."""
    if is_published(run.home, run.home.warehouse, run.inputs, run.settings):
        swap_in(run.home)
        return False
    stored = [
        (table, run.paths(step)) for step in REFIT_STEPS for table in step.tables if table not in (MODEL, UNCONVERGED)
    ]
    progress("Publishing the warehouse")
    study = list(filter(None, [run.store.latest(XG_STUDY.name)]))
    studied = read_tables(study, XG_STUDY.tables)
    unstudied = run.read(XG_CALIBRATION)["xg_scores"].join(studied["xg_scores"], on="shot_type", how="anti")
    studied["xg_scores"] = pl.concat([studied["xg_scores"], unstudied])
    publish(run.home, corpus(run).frames() | studied | _provenance(run), stored)
    sign(run.home, run.home.warehouse, run.inputs, run.settings, run.files.values())
    run.store.keep_only({*run.files.values(), *study})
    return True


def ensure_report(run: Run) -> bool:
    ensure_warehouse(run)
    if is_published(run.home, run.home.report, run.inputs, run.settings):
        return False
    progress("Writing the report")
    with Warehouse(run.home.root) as warehouse:
        files = write_report(warehouse, run.home.report)
    sign(run.home, run.home.report, run.inputs, run.settings, files)
    return True


def _provenance(run: Run) -> Frames:
    fit = {
        "rating_date": rating_date(run),
        "is_simulated": corpus(run).matches["is_simulated"].any(),
        "settings": json.dumps(run.settings.of_results()),
        "inputs": run.inputs,
        "release": release(),
        "code_version": code_version(),
        "format_version": FORMAT_VERSION,
        "published_at": dt.datetime.now(dt.UTC).replace(tzinfo=None),
    }
    files = [
        {"path": path, "sha256": entry.checksum if entry.stamp else None}
        for path, entry in sorted(run.catalogue.files.items())
        if any(member.label for member in entry.members)
    ]
    return {
        "fit": FIT.from_rows([fit]),
        "notes": NOTES.from_rows({"note": note} for note in _notes(run)),
        "league_seasons": _league_seasons(run),
        "source_files": SOURCE_FILES.from_rows(files),
        "source_problems": run.catalogue.problem_rows(),
    }


def _notes(run: Run) -> Iterator[str]:
    yield from linked(run)["link_notes"]["note"]
    if rating_date(run) is None:
        yield "Nothing could be rated: no sound match lies in the window before the rating date."
        return
    fits = [run.ensure(step) for step in REFIT_STEPS if UNCONVERGED in step.tables]
    yield from read_tables(fits, [UNCONVERGED])[UNCONVERGED.name]["note"].unique(maintain_order=True)
    if untuned := tuning(run).untuned:
        yield f"Too few matches to tune on: the default penalty and half-life are in use for {', '.join(untuned)}."
    shot_types = known(run).placed_shots["shot_type"].unique()
    if shot_types.is_empty():
        yield "No match has shots, so there is no xG or xgpm, and impact rests on goals alone."
    elif untrained := [each for each in xg_model(run).untrained if each in shot_types]:
        yield f"Too few shots to fit an xG model for {', '.join(untrained)}: the default formula is in use."
    if run.store.latest(XG_STUDY.name) and not run.is_stored(XG_STUDY):
        yield "The xG study was made before the data last changed: `plusminus study` renews it."
    if hazards(run).matches < PRIOR_MATCHES:
        yield "Too few matches to fit the in-play model: it rests mostly on default scoring rates."


def _league_seasons(run: Run) -> pl.DataFrame:
    stored, catalogue = read_tables(run.paths(STINTS), [MATCHES, WAITING_MATCHES]), run.catalogue
    sound = stored["matches"].with_columns(
        is_duplicate=pl.col("match_id").is_in(list(same_as(linked(run)["links"], "match")))
    )
    counted = {
        "loaded": sound.join(linked(run)["matches"], on="match_id", how="semi"),
        "rejected": linked(run)["rejected_matches"],
        "without_xg": linked(run)["match_findings"].filter(outcome=NO_XG),
        "waiting": stored["waiting_matches"],
        "duplicates": sound.filter("is_duplicate"),
    }
    counts = {name: dict(rows.group_by(PARTITION).len().iter_rows()) for name, rows in counted.items()}
    last_dates = dict(sound.group_by(PARTITION).agg(pl.col("date").max()).iter_rows())
    return LEAGUE_SEASONS.from_rows(
        {"partition": key, "state": state, "last_date": last_dates.get(key), "inputs": catalogue.fingerprint(key)}
        | {name: count.get(key, 0) for name, count in counts.items()}
        for key, state in catalogue.states.items()
    )
