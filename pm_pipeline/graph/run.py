"""Making one step at a time, from results that the run already has. Where they are kept is left to a subclass.

A step's *key* digests its code, its settings and the data versions of the steps that it needs. A result is looked up
by that key, so it is that of a run from nothing, whatever ran before and in whatever order.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeVar

import polars as pl

from pm_pipeline.errors import CheckError
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import Check, Computed, Source, Step, View
from pm_pipeline.memo import Memo
from pm_pipeline.parallel import in_threads, on_one_core
from pm_pipeline.progress import progress
from pm_pipeline.settings import Settings
from pm_pipeline.table import Frames, Pieces, Table, digest

T = TypeVar("T")

FAULTS_SAID = 3


class Result(NamedTuple):
    partition: str | None
    key: str
    version: str  # the data version, which is all that later steps' keys know of it
    path: Path | None = None


class Verdict(NamedTuple):
    check: Check
    faults: pl.DataFrame

    def enforce(self) -> None:
        if self.check.severity == "blocking" and self.faults.height:
            rows = self.faults.head(FAULTS_SAID).iter_rows(named=True)
            said = "; ".join(", ".join(f"{name} {value}" for name, value in row.items()) for row in rows)
            raise CheckError(
                f"Nothing was published: the check `{self.check.name}` failed. {self.check.description} Found: {said}."
            )


class Run(ABC):
    """One consistent view of the sources and the settings."""

    def __init__(self, settings: Settings, partitions: Sequence[str]) -> None:
        self.settings, self.partitions = settings, partitions
        self.results: dict[tuple[Step, str | None], Result] = {}
        self.computed: dict[tuple[Step, str | None], float] = {}  # with the seconds that each took
        self._views = Memo()
        self._turns: dict[Step, Lock] = {}
        self._heavy_turn = Lock()
        self._failures: dict[Step, BaseException] = {}

    def bring_up_to_date(self, target: Step) -> None:
        """Without Dagster, which otherwise takes the steps in turn."""
        for step, partitions in self.route(target):
            self.make(step, partitions)
            for verdict in self.verdicts(step):
                verdict.enforce()

    def route(self, target: Step, partitions: Sequence[str] = ()) -> Iterator[tuple[Step, Sequence[str | None]]]:
        """The target's lineage, each with its partitions that count toward those of the target (by default, all)."""
        gathered = {each for step in target.lineage if not step.is_partitioned for each in step.lineage}
        for step in target.lineage:
            yield step, partitions if partitions and step not in gathered else self.partitions_of(step)

    def partitions_of(self, step: Step, own: str | None = None) -> Sequence[str | None]:
        """As another step sees it, whose partition is `own`."""
        return [None] if not step.is_partitioned else [own] if own else self.partitions

    def key(self, step: Step, partition: str | None = None) -> str | None:
        """None while something that it needs has not been made."""
        versions: list[object] = [self._fingerprint(step, partition)] if isinstance(step, Source) else []
        for need in step.needs:
            for each in self.partitions_of(need, partition):
                if not (result := self.find(need, each)):
                    return None
                versions.append(result.version)
        for need in step.uses_latest:
            versions.append((latest := self.latest(need)) and (latest.version, latest.key == self.key(need)))
        return digest(
            step.name,
            self._code_version(step),
            partition,
            [getattr(self.settings, name) for name in step.all_settings],
            versions,
        )

    def find(self, step: Step, partition: str | None = None) -> Result | None:
        """Its up-to-date result, if there is one. This computes nothing."""
        if (step, partition) not in self.results and (key := self.key(step, partition)):
            found = Result(partition, key, key) if isinstance(step, Source) else self._stored(step, partition, key)
            if found:
                self.results[step, partition] = found
        return self.results.get((step, partition))

    def make(self, step: Step, partitions: Sequence[str | None]) -> None:
        """Those that are out of date, side by side. The steps that it needs must have been made.

        If another thread is making it, this waits, and raises that thread's error if it fails.
        """
        with self._turns.setdefault(step, Lock()):
            if step in self._failures:
                raise self._failures[step]
            if missing := [partition for partition in partitions if not self.find(step, partition)]:
                alone = self._heavy_turn if isinstance(step, Computed) and step.is_heavy else nullcontext()
                try:
                    with on_one_core(), alone:
                        in_threads(partial(self._make_one, step), missing)
                except BaseException as error:
                    self._failures[step] = error
                    raise

    def verdicts(self, step: Step) -> list[Verdict]:
        frames = self.read(step, self.results_of(step)) if step.checks else {}
        return [Verdict(check, check.faults(Inputs(self, step), frames)) for check in step.checks]

    def results_of(self, step: Step, own: str | None = None) -> list[Result]:
        return [self.find(step, each) or self.results[step, each] for each in self.partitions_of(step, own)]

    def view(self, view: View[T]) -> T:
        return self._views.get(view, lambda: view.build(Inputs(self, view)))

    def latest(self, on_request: Step) -> Result | None:
        """Its last result, however old."""
        return None

    @abstractmethod
    def read(self, step: Step, results: Sequence[Result], tables: Sequence[Table] = ()) -> Frames:
        """The rows of these results together, in the given tables or in all."""

    @abstractmethod
    def _code_version(self, step: Step) -> str: ...

    @abstractmethod
    def _fingerprint(self, source: Source, partition: str | None) -> object: ...

    @abstractmethod
    def _stored(self, step: Step, partition: str | None, key: str) -> Result | None: ...

    @abstractmethod
    def _produce(self, step: Step, partition: str | None, key: str) -> Result: ...

    def _make_one(self, step: Step, partition: str | None) -> None:
        if not (key := self.key(step, partition)):
            raise LookupError(f"{step.name} was asked for before the steps that it needs")
        progress(f"Making {step.name}" + (f" for {partition}" if partition else ""))
        started = time.monotonic()
        self.results[step, partition] = self._produce(step, partition, key)
        self.computed[step, partition] = time.monotonic() - started

    def _compute(self, step: Step, inputs: Inputs, key: str) -> tuple[Pieces, str]:
        """Its tables, and their data version."""
        assert isinstance(step, Computed)
        if not (frames := step.compute(inputs)):
            return {table.name: table.from_rows() for table in step.tables}, key
        return frames, digest(self._code_version(step), step.version(frames)) if step.version else key
