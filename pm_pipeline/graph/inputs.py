"""All that a step is given. Its key digests exactly these, so a stored result is never out of date unnoticed."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pm_pipeline.cache import Cache
from pm_pipeline.graph.step import Reader, Step, View
from pm_pipeline.settings import Settings
from pm_pipeline.table import Frames, Table

if TYPE_CHECKING:
    from pm_pipeline.graph.run import Result, Run

T = TypeVar("T")


class UndeclaredInputError(LookupError):
    """A fault of the step's author."""


@dataclass(frozen=True)
class Inputs:
    """Of a partitioned need, a partitioned step sees its own league-season, and any other step sees them all."""

    _run: "Run"
    _reader: Reader
    _partition: str | None = None
    cache: Cache = field(default_factory=Cache)
    _seasons: Collection[str] | None = None

    @cached_property
    def settings(self) -> Settings:
        return self._run.settings.only(self._reader.all_settings)

    def within(self, seasons: Collection[str]) -> "Inputs":
        """To read only these league-seasons of a partitioned need. A view still has them all."""
        return replace(self, _seasons=set(seasons))

    def read(self, need: Step, *tables: Table) -> Frames:
        """Those of its tables that are named, or all."""
        return self._run.read(need, self._results(need), tables)

    def version(self, need: Step) -> str:
        return "".join(result.version for result in self._results(need))

    def paths(self, need: Step) -> list[Path]:
        """Of its DuckDB files, for tables that are too long to pass through memory."""
        return [result.path for result in self._results(need) if result.path]

    def is_out_of_date(self, on_request: Step) -> bool:
        return any(result.key != self._run.key(on_request) for result in self._results(on_request))

    def view(self, view: View[T]) -> T:
        # A view sees every league-season, which a partitioned step's key does not cover.
        allowed = {need for need in self._reader.needs if not (self._partition and need.is_partitioned)}
        if not (allowed >= set(view.needs) and set(self._reader.all_settings) >= set(view.all_settings)):
            raise self._undeclared(view)
        return self._run.view(view)

    def _results(self, need: Step) -> list["Result"]:
        if isinstance(self._reader, Step) and need in self._reader.uses_latest:
            return list(filter(None, [self._run.latest(need)]))
        if need not in self._reader.needs:
            raise self._undeclared(need)
        results = self._run.results_of(need, self._partition)
        if self._seasons is None or not need.is_partitioned:
            return results
        return [result for result in results if result.partition in self._seasons]

    def _undeclared(self, read: Reader) -> UndeclaredInputError:
        return UndeclaredInputError(f"{self._reader.name} reads {read.name}, which is not in its `reads`")
