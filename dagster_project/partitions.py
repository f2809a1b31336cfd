"""One partition for each league and season that the sources hold."""

from itertools import takewhile

import dagster as dg

from pm_pipeline.feeds.discovery.catalogue import Catalogue

NAME = "league_season"
LEAGUE_SEASONS = dg.DynamicPartitionsDefinition(name=NAME)


def sync(instance: dg.DagsterInstance, catalogue: Catalogue) -> None:
    """Make Dagster's partitions those of the catalogue, in its order: by league, and then by season.

    Dagster lists them as they were added, so those after a new one are added again. They keep their events.
    """
    listed, wanted = instance.get_dynamic_partitions(NAME), catalogue.partitions
    staying = filter(set(wanted).__contains__, listed)
    in_place = {key for key, _ in takewhile(lambda pair: pair[0] == pair[1], zip(wanted, staying, strict=False))}
    for key in set(listed) - in_place:
        instance.delete_dynamic_partition(NAME, key)
    if added := wanted[len(in_place) :]:
        instance.add_dynamic_partitions(NAME, added)


def range_tags(keys: list[str]) -> dict[str, str]:
    """The tags by which one run takes on the partitions from the first of `keys` to the last."""
    return {"dagster/asset_partition_range_start": keys[0], "dagster/asset_partition_range_end": keys[-1]}
