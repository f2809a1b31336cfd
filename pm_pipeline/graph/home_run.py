"""A run in a home: results are files in its store, and publications are signed with receipts."""

import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Self

import polars as pl

from pm_pipeline.cache import Cache
from pm_pipeline.feeds.discovery.migration import open_catalogue
from pm_pipeline.graph.delivered import Delivered
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.run import Result, Run
from pm_pipeline.graph.step import Computed, Publication, Source, Step
from pm_pipeline.home import Home
from pm_pipeline.store.assets import AssetStore
from pm_pipeline.store.database import read_tables, write_tables
from pm_pipeline.store.receipts import is_published, read_receipt, sign
from pm_pipeline.store.recent import RECENT
from pm_pipeline.store.warehouse import swap_in
from pm_pipeline.table import Frames, Table, digest


class HomeRun(Run):
    """Start one with the home's work lock held. `overrides` take the place of those settings of plusminus.toml."""

    def __init__(self, home: Home, overrides: Mapping[str, Any] | None = None) -> None:
        self.home, self.overrides = home, dict(overrides or {})
        self._file_settings, self.catalogue = home.settings(), open_catalogue(home)
        super().__init__(
            self._file_settings.with_overrides(self.overrides, "The run's config"), self.catalogue.partitions
        )
        self.delivered, self.store = Delivered(home, self.catalogue), AssetStore.of(home)
        self.cache = Cache(home.store / "memory")
        swap_in(home)

    @classmethod
    def as_published(cls, home: Home) -> Self:
        """With the overrides of the published fit, which stand until the data or plusminus.toml changes."""
        run, receipt = cls(home), read_receipt(home, home.warehouse)
        return cls(home, receipt.overrides) if receipt and receipt.overrides and receipt.given == run.given else run

    @cached_property
    def given(self) -> str:
        """A digest of all that the user's files say."""
        return digest(self.delivered.fingerprint, self.delivered.manual_links, self._file_settings.of_results())

    def latest(self, on_request: Step) -> Result | None:
        result = self.results.get((on_request, None))
        path = self.store.latest(on_request.name)
        return result or (Result(None, *self.store.key_and_version(path), path) if path else None)

    def read(self, step: Step, results: Sequence[Result], tables: Sequence[Table] = ()) -> Frames:
        tables = tables or step.tables
        if isinstance(step, Source):
            parts = [step.read(self.delivered, result.partition, tables) for result in results]
            return {table.name: table.concat(part[table.name] for part in parts) for table in tables}
        return read_tables([result.path for result in results if result.path], tables)

    def _code_version(self, step: Step) -> str:
        return step.code_version

    def _fingerprint(self, source: Source, partition: str | None) -> object:
        return source.fingerprint(self.delivered, partition)

    def _stored(self, step: Step, partition: str | None, key: str) -> Result | None:
        if isinstance(step, Publication):
            return (
                Result(None, key, key) if is_published(self.home, step.path(self.home), key, self.overrides) else None
            )
        path = self.store.find(step.name, partition, key)
        return Result(partition, *self.store.key_and_version(path), path) if path else None

    def _produce(self, step: Step, partition: str | None, key: str) -> Result:
        inputs = Inputs(self, step, partition, Cache(self.cache.folder, step.code_version))
        if isinstance(step, Publication):
            sign(self.home, step.path(self.home), key, self.given, self.overrides, step.write(inputs, self.home))
            self._prune(step)
            return Result(None, key, key)
        foresee = step.foreseen_version if isinstance(step, Computed) else None
        foreseen = digest(step.code_version, foresee(inputs)) if foresee else None
        if foreseen and (same := self.store.find_version(step.name, partition, foreseen)):
            copy = self.store.put(step.name, partition, key, foreseen, partial(shutil.copyfile, same))
            return Result(partition, key, foreseen, copy)
        frames, version = self._compute(step, inputs, key)
        version = foreseen or version
        path = self.store.put(step.name, partition, key, version, partial(write_tables, step.tables, frames))
        whole = [(table, rows) for table in step.tables if isinstance(rows := frames[table.name], pl.DataFrame)]
        RECENT.keep(path, {table.name: table.conform(rows) for table, rows in whole})
        if inputs.cache.slots_used:
            self.store.note_slots(step.name, inputs.cache.slots_used)
        return Result(partition, key, version, path)

    def _prune(self, published: Step) -> None:
        """Whatever the store holds besides the published fit."""
        on_request = (self.latest(need) for step in published.lineage for need in step.uses_latest)
        in_use = {result.path for result in (*self.results.values(), *on_request) if result and result.path}
        self.cache.keep_only(self.store.keep_only(in_use) | self.cache.slots_used)
        self.catalogue.prune(self.home)
        RECENT.clear()
