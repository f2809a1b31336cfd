"""The home, as a Dagster resource. Its fields are the run config shown in the Launchpad."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

import dagster as dg
from filelock import Timeout
from pydantic import Field, PrivateAttr

from dagster_project.instance import CLI_TAG
from dagster_project.materialising import Materialiser
from dagster_project.records import Records
from dagster_project.storage import connections_kept
from dagster_project.timeout import TimeLimit
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.graph.agenda import working_ahead
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.graph.step import Step
from pm_pipeline.home import Home
from pm_pipeline.settings import Settings
from pm_pipeline.store.recent import RECENT


def _setting(name: str) -> Any:
    return Field(None, description=f"{Settings.model_fields[name].description}. Overrides plusminus.toml for this run.")


class Pipeline(dg.ConfigurableResource):
    rating_date: str | None = _setting("rating_date")
    window_days: int | None = _setting("window_days")
    penalties: list[float] | None = _setting("penalties")
    half_lives_days: list[float] | None = _setting("half_lives_days")
    backtest_from: str | None = _setting("backtest_from")

    _held: ExitStack = PrivateAttr()
    _instance: dg.DagsterInstance = PrivateAttr()
    _materialiser: Materialiser | None = PrivateAttr(None)
    _is_ahead: bool = PrivateAttr(False)
    _limit: TimeLimit | None = PrivateAttr(None)

    @property
    def home(self) -> Home:
        return Home.locate().create()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Pipeline"]:
        assert context.instance
        self._instance = context.instance
        with ExitStack() as self._held:
            if context.run and CLI_TAG not in context.run.tags:
                self._held.enter_context(connections_kept())
                self._held.callback(RECENT.clear)  # a worker may live on
                with as_failure():
                    seconds = 60 * self.home.settings().run_timeout_minutes
                self._limit = TimeLimit(context.instance, context.run.run_id, seconds)
                self._held.enter_context(self._limit.enforced())
            yield self
        self._materialiser, self._limit, self._is_ahead = None, None, False

    def whole_home(self) -> Materialiser:
        """With the run's one view of the home, which stays locked until the run ends."""
        if self._materialiser is None:
            run = HomeRun(self.home_held_afresh(), self.model_dump(exclude_none=True))
            self._materialiser = Materialiser(Records(self._instance, run))
        return self._materialiser

    def work_ahead(self, target: Step) -> None:
        """Until the run ends."""
        if not self._is_ahead:
            self._held.enter_context(working_ahead(self.whole_home().records.run, target))
            self._is_ahead = True

    def single_seasons(self) -> Materialiser:
        """With a view for work on single league-seasons, which many runs may do at once."""
        with self._locked():
            return self._materialiser or Materialiser(Records(self._instance, HomeRun(self.home)))

    def home_held_afresh(self) -> Home:
        """Locked until the run ends, and with any earlier view of it dropped."""
        self._held.enter_context(self._locked())
        self._materialiser = None
        return self.home

    def _locked(self) -> AbstractContextManager[object]:
        """The home's work lock, already taken."""
        lock = self.home.lock("work")
        try:
            return lock.acquire(timeout=0)
        except Timeout:
            with self._limit.paused() if self._limit else nullcontext():
                return lock.acquire()


@contextmanager
def as_failure() -> Iterator[None]:
    try:
        yield
    except PlusMinusError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
