"""Making a step under Dagster, with an event for every result and every check."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluationTargetMaterializationData

from dagster_project.lineage import parents
from dagster_project.metadata import describe, preview
from dagster_project.records import Records
from pm_pipeline.graph.run import Result, Verdict
from pm_pipeline.graph.step import Step

Event = dg.AssetMaterialization | dg.AssetCheckResult | dg.AssetCheckEvaluation

FAULTS_SHOWN = 50


@dataclass
class Materialiser:
    """One for all the assets of a Dagster run, so that each step is settled once."""

    records: Records
    _settled: set[tuple[Step, str | None]] = field(default_factory=set)
    _recorded: set[tuple[Step, str | None]] = field(default_factory=set)

    def asset(self, step: Step, asked: Sequence[str] = (), also: Sequence[str] = ()) -> Iterator[Event]:
        """The asset that Dagster is running. It always gets an event, as does each partition that is `asked` for.

        A job has run its upstream by now. Whatever the run did not select is brought up to date here, and recorded.
        """
        *upstream, (_, partitions) = self.records.run.route(step, sorted({*asked, *also}))
        for each, its_partitions in upstream:
            yield from self._on_the_way(each, its_partitions)
        yield from self._make(step, partitions, always=set(asked) if step.is_partitioned else {None})
        verdicts = self.records.run.verdicts(step)
        yield from map(_result_of, verdicts)
        self._settle(step, partitions, verdicts)

    def unselected(self, step: Step) -> Iterator[Event]:
        """A step that is not the running asset, and its upstream."""
        for each, partitions in self.records.run.route(step):
            yield from self._on_the_way(each, partitions)

    def _on_the_way(self, step: Step, partitions: Sequence[str | None]) -> Iterator[Event]:
        if partitions := [each for each in partitions if (step, each) not in self._settled]:
            yield from self._make(step, partitions)
            verdicts = self.records.run.verdicts(step)
            yield from (self._evaluation(step, verdict) for verdict in verdicts)
            self._settle(step, partitions, verdicts)

    def _make(
        self, step: Step, partitions: Sequence[str | None], always: Collection[str | None] = ()
    ) -> Iterator[Event]:
        records, run = self.records, self.records.run
        for on_request in step.uses_latest:
            if (latest := run.latest(on_request)) and not records.latest([on_request]):  # Dagster's history was lost
                yield from self._record(on_request, [latest], {})
        of_parents = records.latest([*parents(step), *step.uses_latest])
        try:
            run.make(step, partitions)
        finally:  # one league-season's failure leaves the others made
            made = (run.results[step, each] for each in partitions if (step, each) in run.results)
            news = [
                result
                for result in made
                if (step, result.partition) not in self._recorded
                and (
                    result.partition in always
                    or (step, result.partition) in run.computed
                    or not records.shows(step, result)
                )
            ]
            yield from self._record(step, news, of_parents)

    def _record(self, step: Step, results: list[Result], of_parents: dict[str, dg.EventLogRecord]) -> Iterator[Event]:
        for result, metadata in zip(results, describe(self.records.run, step, results), strict=True):
            self._recorded.add((step, result.partition))
            tags = self.records.tags(step, result, of_parents)
            yield dg.AssetMaterialization(step.name, metadata=metadata, partition=result.partition, tags=tags)

    def _evaluation(self, step: Step, verdict: Verdict) -> dg.AssetCheckEvaluation:
        result, target = _result_of(verdict), self.records.latest([step])[step.name]
        return dg.AssetCheckEvaluation(
            dg.AssetKey(step.name),
            verdict.check.name,
            result.passed,
            result.metadata,
            AssetCheckEvaluationTargetMaterializationData(
                storage_id=target.storage_id, run_id=target.run_id, timestamp=target.timestamp
            ),
            result.severity,
        )

    def _settle(self, step: Step, partitions: Sequence[str | None], verdicts: list[Verdict]) -> None:
        for verdict in verdicts:
            verdict.enforce()
        self._settled.update((step, each) for each in partitions)


def _result_of(verdict: Verdict) -> dg.AssetCheckResult:
    check, faults = verdict
    return dg.AssetCheckResult(
        check_name=check.name,
        passed=faults.is_empty(),
        severity=dg.AssetCheckSeverity.WARN if check.severity == "warning" else dg.AssetCheckSeverity.ERROR,
        metadata={"faults": faults.height} | ({"first faults": preview(faults, FAULTS_SHOWN)} if faults.height else {}),
    )
