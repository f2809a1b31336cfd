"""Steps, and the run that brings them up to date.

A step's *key* digests everything that it reads. Asking for a step first asks for those it needs, and computes
only what the store lacks, so any result is that of a run from nothing, whatever ran before and in whatever order.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, wraps
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from pm_pipeline.feeds.discovery.catalogue import Catalogue
from pm_pipeline.feeds.discovery.migration import open_catalogue
from pm_pipeline.home import Home
from pm_pipeline.parallel import in_threads
from pm_pipeline.settings import Settings
from pm_pipeline.store.assets import AssetStore
from pm_pipeline.store.database import read_tables, write_tables
from pm_pipeline.store.receipts import inputs_digest
from pm_pipeline.table import Frames, Table, digest
from pm_pipeline.version import code_version

T = TypeVar("T")

STUDY = "xg_study"

progress = logging.getLogger("plusminus").info


@dataclass(frozen=True, eq=False)
class Step:
    """One asset. `compute` takes the run, and the league-season too if the step is partitioned."""

    name: str
    group: str
    description: str
    compute: Callable[..., Frames]
    tables: Sequence[Table]
    needs: Sequence["Step"] = ()
    settings: Sequence[str] = ()
    is_partitioned: bool = False
    reads: Callable[..., object] | None = None  # whatever else it depends on; called like `compute`
    version: Callable[[Frames], str] | None = None  # for a step whose result often stays the same when its key moves


@dataclass
class Run:
    """One consistent view of the sources and settings."""

    home: Home
    settings: Settings
    catalogue: Catalogue
    given: str  # a digest of the code, data and settings as they were at the start
    files: dict[tuple[Step, str | None], Path] = field(default_factory=dict)
    computed: set[tuple[Step, str | None]] = field(default_factory=set)
    views: dict[object, Any] = field(default_factory=dict)

    @classmethod
    def start(cls, home: Home, overrides: Mapping[str, Any] | None = None) -> "Run":
        """Call with the home's work lock held."""
        settings, catalogue = home.settings(), open_catalogue(home)
        used = settings.with_overrides(overrides or {}, "The run's config")
        return cls(home, used, catalogue, inputs_digest(home, catalogue, settings))

    @cached_property
    def store(self) -> AssetStore:
        return AssetStore(self.home.store)

    @property
    def inputs(self) -> str:
        """What the published files are made from: what was given, and the last study, which this run may make."""
        study = self.store.latest(STUDY)
        return digest(self.given, study and study.name)

    def key(self, step: Step, partition: str | None = None) -> str:
        versions = [self.store.version(path) for need in step.needs for path in self.paths(need, partition)]
        other = step.reads(*self._arguments(partition)) if step.reads else None
        return digest(
            code_version(), partition, versions, [getattr(self.settings, name) for name in step.settings], other
        )

    def is_stored(self, step: Step, partition: str | None = None) -> bool:
        """Ask about the steps that it needs first, or they will be computed."""
        return self.store.find(step.name, partition, self.key(step, partition)) is not None

    def ensure(self, step: Step, partition: str | None = None) -> Path:
        if (step, partition) not in self.files:
            key = self.key(step, partition)
            path = self.store.find(step.name, partition, key)
            if path is None:
                progress(f"Making {step.name}" + (f" for {partition}" if partition else ""))
                earlier_slots = len(self.store.slots_used)
                frames = step.compute(*self._arguments(partition))
                frames = frames or {table.name: table.from_rows() for table in step.tables}  # nothing to make it from
                version = step.version(frames) if step.version else key
                path = self.store.put(step.name, partition, key, version, partial(write_tables, step.tables, frames))
                if slots := self.store.slots_used[earlier_slots:]:
                    self.store.note_slots(step.name, slots)
                self.computed.add((step, partition))
            self.files[step, partition] = path
        return self.files[step, partition]

    def paths(self, step: Step, partition: str | None = None) -> list[Path]:
        """A partitioned step's files for one league-season, or for all of them."""
        if not step.is_partitioned:
            return [self.ensure(step)]
        return [self.ensure(step, each) for each in ([partition] if partition else self.catalogue.partitions)]

    def ensure_each(self, step: Step, partitions: Sequence[str]) -> list[Path]:
        """Side by side, once the first has made whatever they share."""
        return [self.ensure(step, partitions[0]), *in_threads(partial(self.ensure, step), partitions[1:])]

    def read(self, step: Step, partition: str | None = None) -> Frames:
        return read_tables(self.paths(step, partition), step.tables)

    def _arguments(self, partition: str | None) -> tuple[Any, ...]:
        return (self, partition) if partition else (self,)


def view(build: Callable[[Run], T]) -> Callable[[Run], T]:
    """Something that several steps derive from stored tables, built once in a run, by whichever thread is first."""
    building = Lock()

    @wraps(build)
    def shared(run: Run) -> T:
        with building:
            if build not in run.views:
                run.views[build] = build(run)
        return run.views[build]

    return shared
