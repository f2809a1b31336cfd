"""A run with no home: results are frames, and nothing is written."""

from collections.abc import Mapping, Sequence

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.run import Result, Run
from pm_pipeline.graph.step import Source, Step
from pm_pipeline.settings import Settings
from pm_pipeline.table import Frames, Table, pieces_of


class MemoryRun(Run):
    """`sources` gives the tables of each source step and partition. Any other source is empty."""

    def __init__(self, settings: Settings, sources: Mapping[tuple[Step, str | None], Frames]) -> None:
        super().__init__(settings, sorted({partition for _, partition in sources if partition}))
        self._frames = dict(sources)

    def read(self, step: Step, results: Sequence[Result], tables: Sequence[Table] = ()) -> Frames:
        parts = list(filter(None, (self._frames.get((step, result.partition)) for result in results)))
        return {
            table.name: table.concat(table.rows_of(part[table.name]) for part in parts)
            for table in tables or step.tables
        }

    def _code_version(self, step: Step) -> str:
        return ""  # nothing outlives the run

    def _fingerprint(self, source: Source, partition: str | None) -> object:
        return None

    def _stored(self, step: Step, partition: str | None, key: str) -> Result | None:
        return None

    def _produce(self, step: Step, partition: str | None, key: str) -> Result:
        found, version = self._compute(step, Inputs(self, step, partition), key)
        self._frames[step, partition] = {
            table.name: table.concat(pieces_of(found[table.name])) for table in step.tables
        }
        return Result(partition, key, version)
