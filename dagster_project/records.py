"""What Dagster has on record for each asset and partition, against what a run finds in the home."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import dagster as dg

from dagster_project.lineage import parents
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.graph.run import Result
from pm_pipeline.graph.step import Step
from pm_pipeline.table import digest

MADE_FROM_TAG = "plusminus/made_from"  # the same for two events that would say the same
DATA_VERSION_TAG = "dagster/data_version"
NEVER_RECORDED = "INITIAL"  # Dagster's data version for an external asset with no event


@dataclass
class Records:
    instance: dg.DagsterInstance
    run: HomeRun
    _made_from: dict[Step, dict[str | None, str | None]] = field(default_factory=dict)

    def is_current(self, step: Step, partition: str | None = None) -> bool:
        """The result is up to date, and is the one that Dagster shows."""
        result = self.run.find(step, partition)
        return result is not None and self.shows(step, result)

    def shows(self, step: Step, result: Result) -> bool:
        if step not in self._made_from:
            self._made_from[step] = self._recorded(step)
        return self._made_from[step].get(result.partition) == self._tag(step, result)

    def latest(self, steps: list[Step]) -> dict[str, dg.EventLogRecord]:
        """By name, the last materialisation of each that has one."""
        found = self.instance.get_asset_records([dg.AssetKey(step.name) for step in steps]) if steps else []
        entries = (record.asset_entry for record in found)
        return {
            each.asset_key.path[0]: each.last_materialization_record
            for each in entries
            if each.last_materialization_record
        }

    def tags(self, step: Step, result: Result, of_parents: dict[str, dg.EventLogRecord]) -> dict[str, str]:
        """The provenance from which Dagster tells what is unsynced. Its own would be one for all partitions."""
        tags = {
            MADE_FROM_TAG: self._tag(step, result),
            DATA_VERSION_TAG: result.version,
            "dagster/data_version_is_user_provided": "true",
            "dagster/code_version": step.code_version,
        }
        versions = {each.name: self._version(each, result.partition) for each in parents(step)}
        versions |= {
            each.name: latest.version if (latest := self.run.latest(each)) else NEVER_RECORDED
            for each in step.uses_latest
        }
        for name, version in versions.items():
            tags[f"dagster/input_data_version/{name}"] = version
            tags[f"dagster/input_event_pointer/{name}"] = (
                str(of_parents[name].storage_id) if name in of_parents else "NULL"
            )
        return tags

    def _tag(self, step: Step, result: Result) -> str:
        state = self.run.catalogue.states.get(result.partition or "")
        return digest(
            result.key,
            state,
            [self._version(each, result.partition) for each in parents(step) if each not in step.needs],
        )

    def _version(self, parent: Step, partition: str | None) -> str:
        versions = [result.version for result in self.run.results_of(parent, partition)]
        return versions[0] if len(versions) == 1 else digest(versions)

    def _recorded(self, step: Step) -> dict[str | None, str | None]:
        found = (
            latest_by_partition(self.instance, dg.AssetKey(step.name))
            if step.is_partitioned
            else self.latest([step]).values()
        )
        return {record.partition_key: (record.event_log_entry.tags or {}).get(MADE_FROM_TAG) for record in found}


def latest_by_partition(instance: dg.DagsterInstance, asset: dg.AssetKey) -> Sequence[dg.EventLogRecord]:
    """The last materialisation of each of its partitions, withdrawn ones too."""
    ids = list(instance.get_latest_storage_id_by_partition(asset, dg.DagsterEventType.ASSET_MATERIALIZATION).values())
    return (
        instance.fetch_materializations(dg.AssetRecordsFilter(asset, storage_ids=ids), len(ids)).records if ids else []
    )
