"""The xG and in-play models, and what they make of each league-season."""

from dataclasses import replace

import polars as pl

from pm_pipeline.evaluation.calendar import training_cutoff, xg_training_set
from pm_pipeline.inplay import schema as inplay
from pm_pipeline.inplay.hazards import Hazards, fit_hazards
from pm_pipeline.inplay.probabilities import inplay_table
from pm_pipeline.inplay.targets import stint_targets, win_probabilities
from pm_pipeline.linking.link import same_as
from pm_pipeline.steps.engine import STUDY, Run, Step, progress, view
from pm_pipeline.steps.matches import KEEPER_SKILLS, LINKED_MATCHES, STINTS, keeper_ratings, known, linked
from pm_pipeline.steps.models import MODEL, fit_once, model_in, model_version
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import Frames, digest
from pm_pipeline.xg import schema as xg
from pm_pipeline.xg.features import shot_facts
from pm_pipeline.xg.model import XgModel, fit_xg, training_facts
from pm_pipeline.xg.scores import calibration, scores_in_use
from pm_pipeline.xg.study import study


@view
def xg_model(run: Run) -> XgModel:
    return model_in(run.read(XG_MODEL))


@view
def hazards(run: Run) -> Hazards:
    return model_in(run.read(INPLAY_MODEL))


@view
def all_shot_xg(run: Run) -> pl.DataFrame:
    return run.read(SHOT_XG)["shot_xg"]


@view
def all_stint_targets(run: Run) -> pl.DataFrame:
    return run.read(STINT_TARGETS)["stint_targets"]


def _xg_model(run: Run) -> Frames:
    facts = training_facts(xg_training_set(known(run)), keeper_ratings(run))
    return fit_once(run, "xg", digest(facts, run.settings.xg), lambda: fit_xg(facts, run.settings.xg))


def _inplay_model(run: Run) -> Frames:
    is_training = pl.col("date") < training_cutoff(known(run).matches["date"])
    aliases = same_as(linked(run)["links"], "league")

    def fit() -> Hazards:
        fitted = fit_hazards(known(run).where(is_training))
        factors = fitted.league_factors  # a league-season knows its league by its own feed's name
        return replace(fitted, league_factors=factors | {a: factors[b] for a, b in aliases.items() if b in factors})

    model = fit_once(run, "inplay", digest(known(run).fingerprint(is_training), aliases), fit)
    return model | {"inplay": inplay_table(model_in(model), linked(run)["matches"])}


def _season(run: Run, partition: str) -> Corpus:
    return Corpus.of(run.read(STINTS, partition))


def _shot_xg(run: Run, partition: str) -> Frames:
    facts = shot_facts(_season(run, partition), keeper_ratings(run))
    return {"shot_xg": facts.with_columns(xg_model(run).score(facts))}


def _stint_targets(run: Run, partition: str) -> Frames:
    shot_xg = run.read(SHOT_XG, partition)["shot_xg"]
    return {"stint_targets": stint_targets(_season(run, partition), shot_xg, hazards(run))}


def _xg_calibration(run: Run) -> Frames:
    shots = known(run).placed_shots.select("match_id", "shot", "shot_type", "is_goal")
    shots = shots.join(all_shot_xg(run), on=["match_id", "shot"], maintain_order="left")
    shots = shots.join(known(run).matches.select("match_id", "date"), on="match_id", maintain_order="left")
    return {"xg_calibration": calibration(shots), "xg_scores": scores_in_use(shots, xg_model(run), run.settings.xg)}


XG_MODEL = Step(
    "xg_model",
    "target_models",
    "A specialist classifier for each of the four shot types, cross-fitted by match.",
    _xg_model,
    [MODEL],
    needs=[LINKED_MATCHES, KEEPER_SKILLS],
    settings=["xg"],
    version=model_version,
)
INPLAY_MODEL = Step(
    "inplay_model",
    "target_models",
    "One row per league and game state: the chance of each result, from hazards of goals and red cards.",
    _inplay_model,
    [inplay.INPLAY, MODEL],
    needs=[LINKED_MATCHES],
    version=model_version,
)
XG_STUDY = Step(
    STUDY,
    "target_models",
    "One row per shot type and model family, by nested cross-validation. Slow, so only the `study` job makes it.",
    lambda run: study(training_facts(known(run), keeper_ratings(run)), progress),
    [xg.XG_SCORES, xg.XG_FEATURE_GAINS],
    needs=[LINKED_MATCHES, KEEPER_SKILLS],
)
SHOT_XG = Step(
    "shot_xg",
    "targets",
    "One row per shot: its chance of a goal, from a model that never saw its match.",
    _shot_xg,
    [xg.SHOT_XG],
    needs=[STINTS, XG_MODEL, KEEPER_SKILLS],
    is_partitioned=True,
)
WIN_PROBABILITIES = Step(
    "win_probabilities",
    "targets",
    "One row per match and moment: the chance of each result.",
    lambda run, partition: {"win_probabilities": win_probabilities(_season(run, partition), hazards(run))},
    [inplay.WIN_PROBABILITIES],
    needs=[STINTS, INPLAY_MODEL],
    is_partitioned=True,
)
STINT_TARGETS = Step(
    "stint_targets",
    "targets",
    "One row per stint: each side's xG, and the change in expected points.",
    _stint_targets,
    [inplay.STINT_TARGETS],
    needs=[SHOT_XG, INPLAY_MODEL],
    is_partitioned=True,
)
XG_CALIBRATION = Step(
    "xg_calibration",
    "evaluation",
    "One row per band of xG: how many of its shots were goals.",
    _xg_calibration,
    [xg.XG_CALIBRATION, xg.XG_SCORES],
    needs=[SHOT_XG, LINKED_MATCHES],
)
