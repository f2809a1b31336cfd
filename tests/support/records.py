"""What Dagster has on record for a home."""

import dagster as dg

from dagster_project.records import latest_by_partition
from pm_pipeline.names import folder_name


def latest_events(instance):
    """By asset and partition."""
    found = [
        record
        for asset in instance.all_asset_keys()
        for record in latest_by_partition(instance, asset) or instance.fetch_materializations(asset, 1).records
    ]
    return {(record.asset_key.path[0], record.partition_key): record.asset_materialization for record in found}


def assert_every_file_has_its_event(home, instance):
    """A file's name holds its data version."""
    recorded = {
        (asset, folder_name(partition) if partition else "all", event.tags["dagster/data_version"])
        for (asset, partition), event in latest_events(instance).items()
    }
    stored = {(*path.parts[-3:-1], path.name.split(".")[1]) for path in home.store.glob("assets/*/*/*.duckdb")}
    assert len(stored) > 20
    assert stored <= recorded


def last_run(instance):
    """The assets that it recomputed, and whether each check that it ran passed."""
    events = instance.all_logs(instance.get_runs(limit=1)[0].run_id)
    made = [event.asset_materialization for event in events if event.asset_materialization]
    checks = [
        event.dagster_event.event_specific_data
        for event in events
        if event.dagster_event_type == dg.DagsterEventType.ASSET_CHECK_EVALUATION
    ]
    recomputed = {
        each.asset_key.path[0] for each in made if "recomputed" in each.metadata and each.metadata["recomputed"].value
    }
    return recomputed, {each.check_name: each.passed for each in checks}
