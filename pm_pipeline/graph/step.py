"""The kinds of step, and what each declares. Every step is a Dagster asset."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import polars as pl

from pm_pipeline.table import Frames, Pieces, Table
from pm_pipeline.version import code_version

if TYPE_CHECKING:
    from pm_pipeline.graph.delivered import Delivered
    from pm_pipeline.graph.inputs import Inputs
    from pm_pipeline.home import Home

T = TypeVar("T")

Severity = Literal["warning", "error", "blocking"]


@dataclass(frozen=True)
class Check:
    """`faults` takes the step's inputs and its tables. It returns the rows that are wrong, so none is a pass."""

    name: str
    description: str
    severity: Severity
    faults: Callable[["Inputs", Frames], pl.DataFrame]


@dataclass(frozen=True, eq=False, kw_only=True)
class Reader:
    """A step or a view. It can read what it declares, and nothing else."""

    name: str
    reads: Sequence["Reader"] = field(default=(), repr=False)
    settings: Sequence[str] = ()

    @cached_property
    def needs(self) -> tuple["Step", ...]:
        """The steps that it reads, itself or through views."""
        found = ([each] if isinstance(each, Step) else each.needs for each in self.reads)
        return tuple(dict.fromkeys(step for steps in found for step in steps))

    @cached_property
    def all_settings(self) -> tuple[str, ...]:
        of_views = (name for each in self.reads if isinstance(each, View) for name in each.all_settings)
        return tuple(sorted({*self.settings, *of_views}))


@dataclass(frozen=True, eq=False, kw_only=True)
class View(Reader, Generic[T]):
    """Something that several steps derive from stored tables. It is built once in a run, and never stored."""

    build: Callable[["Inputs"], T]

    def __call__(self, inputs: "Inputs") -> T:
        return inputs.view(self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Reader):
    group: str
    description: str
    module: str  # whose imports decide its code version
    folders: tuple[str, ...] = ()  # of other files that count as its code
    tables: Sequence[Table] = field(default=(), repr=False)
    checks: Sequence[Check] = ()
    is_partitioned: bool = False  # by league-season
    uses_latest: Sequence["Step"] = ()  # steps made only on request, whose last result it takes if there is one

    @property
    def code_version(self) -> str:
        return code_version(self.module, self.folders)

    @property
    def table(self) -> Table:
        """The one that its description is about."""
        return next((table for table in self.tables if table.name == self.name), self.tables[0])

    @cached_property
    def lineage(self) -> tuple["Step", ...]:
        """All that it needs, directly or not, each after its own needs; and last itself."""
        return (*dict.fromkeys(step for need in self.needs for step in need.lineage), self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(Step):
    """Tables that the user delivered. Both functions take the league-season or None, and `read` the tables wanted."""

    fingerprint: Callable[["Delivered", Any], object]
    read: Callable[["Delivered", Any, Sequence[Table]], Frames]


@dataclass(frozen=True, eq=False, kw_only=True)
class Computed(Step):
    """Tables made from other steps. With nothing to make them from, `compute` may return none."""

    compute: Callable[["Inputs"], Pieces]
    version: Callable[[Any], str] | None = None  # for a result that often stays the same when its inputs move
    foreseen_version: Callable[["Inputs"], str] | None = None  # likewise, and it is then not computed again
    is_heavy: bool = False  # such steps take turns: each needs much memory, and some share what they learn


@dataclass(frozen=True, eq=False, kw_only=True)
class Publication(Step):
    """A file that users open. `write` returns the other files that go with it."""

    path: Callable[["Home"], Path]
    write: Callable[["Inputs", "Home"], Sequence[Path]]


def described(function: Callable[..., Any]) -> dict[str, Any]:
    """A step takes its name, its description and its module from the function that does its work."""
    return {"name": function.__name__, "description": _words_of(function), "module": function.__module__}


def step(
    group: str, tables: Sequence[Table], reads: Sequence[Reader], **more: Any
) -> Callable[[Callable[["Inputs"], Pieces]], Computed]:
    """Declares a `Computed` step. `more` gives any of its other fields."""
    return lambda compute: Computed(
        **described(compute), group=group, tables=tables, reads=reads, compute=compute, **more
    )


def view(*reads: Reader, settings: Sequence[str] = ()) -> Callable[[Callable[["Inputs"], T]], View[T]]:
    return lambda build: View(name=build.__name__, reads=reads, settings=settings, build=build)


def check(severity: Severity) -> Callable[[Callable[["Inputs", Frames], pl.DataFrame]], Check]:
    return lambda faults: Check(faults.__name__, _words_of(faults), severity, faults)


def _words_of(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or "").split())
