"""The steps from plain tables to ratings, with no home."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.evaluation.calendar import rating_day, training_cutoff, xg_training_set
from pm_pipeline.evaluation.tuning import tune
from pm_pipeline.feeds.providers.tables.assembly import feed_from_sheets
from pm_pipeline.feeds.tabular.sheet import sheet_from_frame
from pm_pipeline.inplay.hazards import fit_hazards
from pm_pipeline.inplay.targets import stint_targets
from pm_pipeline.linking.link import link, linked_corpus
from pm_pipeline.linking.overrides import NO_OVERRIDES
from pm_pipeline.linking.schema import KEEPER_RATINGS
from pm_pipeline.ratings.current import current_ratings
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.outputs.players import describe_players
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.settings import parse_settings
from pm_pipeline.stints.build import build_stints
from pm_pipeline.table import Frames
from pm_pipeline.xg.features import shot_facts
from pm_pipeline.xg.model import fit_xg, training_facts


def rate_tables(tables: Frames, options: Mapping[str, Any]) -> Frames:
    settings, no_keepers = parse_settings(options, "rate()"), KEEPER_RATINGS.from_rows()
    sheets = {name: [sheet_from_frame(name, frame)] for name, frame in tables.items()}
    stints = build_stints(feed_from_sheets(sheets, "rate()").with_id_prefix("tables"))
    linked = link(stints, settings.feed_preference, NO_OVERRIDES)
    corpus = linked_corpus(stints, linked)
    known = corpus.before(settings.rating_date or dt.date.max)
    if not (date := rating_day(known, settings)):
        reasons = "".join(
            f" {match}: {why}." for match, why in linked["rejected_matches"].select("match_id", "reason").head(3).rows()
        )
        raise PlusMinusError(
            f"Nothing could be rated: no sound match lies in the window before the rating date.{reasons}"
        )
    cutoff, facts = training_cutoff(known.matches["date"]), shot_facts(known, no_keepers)
    xg = fit_xg(training_facts(xg_training_set(known), no_keepers), settings.xg)
    shot_xg, timeline = facts.select("match_id", "shot", xg.score(facts)), Timeline.of(known)
    targets = timeline.targets(shot_xg, stint_targets(known, shot_xg, fit_hazards(known.before(cutoff))))
    tuning = tune(timeline, targets, cutoff, settings)
    about = {
        "players": describe_players(corpus, known),
        "rejected_matches": linked["rejected_matches"],
        "match_findings": linked["match_findings"],
        "tuning_grid": tuning.grid,
    }
    return (
        current_ratings(
            Sample(timeline, targets, timeline.before(date, settings.window_days)), tuning.parameters, tuning.probits
        )
        | about
    )
