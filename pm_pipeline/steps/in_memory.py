"""The pipeline's own steps from plain tables to ratings, with no home."""

from collections.abc import Mapping
from typing import Any

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.evaluation.schema import TUNING_GRID
from pm_pipeline.feeds.providers.tables.assembly import feed_from_sheets
from pm_pipeline.feeds.repeats import merge_deliveries
from pm_pipeline.feeds.tabular.sheet import sheet_from_frame
from pm_pipeline.frames import as_polars
from pm_pipeline.graph.memory_run import MemoryRun
from pm_pipeline.graph.step import Step
from pm_pipeline.settings import parse_settings
from pm_pipeline.steps.matches import linked_matches
from pm_pipeline.steps.players import players
from pm_pipeline.steps.ratings import ratings, tuning_grid
from pm_pipeline.steps.sources import raw_feed, raw_leagues, raw_profiles, raw_valuations
from pm_pipeline.stints.schema import MATCH_FINDINGS, REJECTED_MATCHES
from pm_pipeline.table import Frames, Table

RETURNED: dict[Step, list[Table]] = {
    ratings: [*ratings.tables],
    players: [players.table],
    linked_matches: [REJECTED_MATCHES, MATCH_FINDINGS],
    tuning_grid: [TUNING_GRID],
}


def run_on(tables: Mapping[str, Any], options: Mapping[str, Any], origin: str) -> MemoryRun:
    """`tables` are plain tables by name, or None, and `options` are settings as in plusminus.toml."""
    settings = parse_settings(options, origin)
    sheets = {
        name: [sheet_from_frame(name, as_polars(name, each))] for name, each in tables.items() if each is not None
    }
    feed = feed_from_sheets(sheets, origin).with_id_prefix("tables").with_plain_names()
    sources: dict[tuple[Step, str | None], Frames] = {
        (raw_feed, key): merge_deliveries([season]).frames() for key, season in feed.by_partition()
    }
    sources |= {(each, None): feed.frames() for each in (raw_valuations, raw_leagues, raw_profiles)}
    return MemoryRun(settings, sources)


def rate_tables(tables: Mapping[str, Any], options: Mapping[str, Any]) -> Frames:
    run = run_on(tables, options, "rate()")
    found: Frames = {}
    for step, wanted in RETURNED.items():
        run.bring_up_to_date(step)
        found |= run.read(step, run.results_of(step), wanted)
    if found["ratings"].is_empty():
        rejected = found["rejected_matches"].select("match_id", "reason").head(3).rows()
        raise PlusMinusError(
            "Nothing could be rated: there is no sound match." + "".join(f" {match}: {why}." for match, why in rejected)
        )
    return found
