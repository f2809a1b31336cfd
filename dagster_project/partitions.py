"""One partition for each league and season that the sources hold."""

import dagster as dg

from pm_pipeline.feeds.discovery.catalogue import Catalogue
from pm_pipeline.steps.engine import Run
from pm_pipeline.steps.graph import REFIT_STEPS
from pm_pipeline.steps.matches import RAW_FEED, STINTS

NAME = "league_season"
LEAGUE_SEASONS = dg.DynamicPartitionsDefinition(name=NAME)


def sync(instance: dg.DagsterInstance, catalogue: Catalogue) -> list[str]:
    """Make Dagster's partitions those of the catalogue, and return them in Dagster's order."""
    listed = set(instance.get_dynamic_partitions(NAME))
    if new := [key for key in catalogue.partitions if key not in listed]:
        # By season, so that those being played are neighbours, which one run can take on.
        instance.add_dynamic_partitions(NAME, sorted(new, key=lambda key: key.rpartition("/")[2]))
    for key in listed.difference(catalogue.partitions):
        instance.delete_dynamic_partition(NAME, key)
    return list(instance.get_dynamic_partitions(NAME))


def to_load(instance: dg.DagsterInstance, run: Run) -> list[str]:
    """The league-seasons whose stints are out of date, or that the UI shows as missing."""
    shown = instance.get_materialized_partitions(dg.AssetKey(STINTS.name))
    return [
        key
        for key in run.catalogue.partitions
        if key not in shown or not all(run.is_stored(step, key) for step in (RAW_FEED, STINTS))
    ]


def to_refit(instance: dg.DagsterInstance, keys: list[str]) -> list[str]:
    """The stretch of `keys` that holds those loaded since their targets were made. If none was, all of them."""
    loaded, *made = (
        instance.get_latest_storage_id_by_partition(dg.AssetKey(step.name), dg.DagsterEventType.ASSET_MATERIALIZATION)
        for step in (STINTS, *REFIT_STEPS)
        if step.is_partitioned
    )
    behind = [at for at, key in enumerate(keys) if loaded.get(key, 0) >= min(each.get(key, 0) for each in made)]
    return keys[behind[0] : behind[-1] + 1] if behind else keys


def range_tags(keys: list[str]) -> dict[str, str]:
    """The tags by which one run takes on neighbouring partitions."""
    return {"dagster/asset_partition_range_start": keys[0], "dagster/asset_partition_range_end": keys[-1]}
