"""The home, as a Dagster resource. Its fields are the run config shown in the Launchpad."""

import faulthandler
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dagster as dg
from pydantic import Field, PrivateAttr

from dagster_project.instance import CLI_TAG
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.home import Home
from pm_pipeline.settings import Settings
from pm_pipeline.steps.engine import Run

GRACE_SECONDS = 30


def _setting(name: str) -> Any:
    return Field(None, description=f"{Settings.model_fields[name].description}. Overrides plusminus.toml for this run.")


class Pipeline(dg.ConfigurableResource):
    rating_date: str | None = _setting("rating_date")
    window_days: int | None = _setting("window_days")
    penalties: list[float] | None = _setting("penalties")
    half_lives_days: list[float] | None = _setting("half_lives_days")
    backtest_from: str | None = _setting("backtest_from")

    _held: ExitStack = PrivateAttr()
    _run: Run | None = PrivateAttr(None)

    @property
    def home(self) -> Home:
        return Home.locate().create()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Pipeline"]:
        with ExitStack() as self._held:
            if context.run and CLI_TAG not in context.run.tags and sys.__stderr__:
                # Dagster's timeout only asks a run to stop. One that is stuck would keep the home's lock.
                with as_failure():
                    limit = 60 * self.home.settings().run_timeout_minutes + GRACE_SECONDS
                faulthandler.dump_traceback_later(limit, exit=True, file=sys.__stderr__)
                self._held.callback(faulthandler.cancel_dump_traceback_later)
            yield self
        self._run = None

    def refit(self) -> Run:
        """The run's one view of the home, which stays locked until the run ends."""
        if self._run is None:
            self._held.enter_context(self.home.lock("work"))
            self._run = Run.start(self.home, self.model_dump(exclude_none=True))
        return self._run

    def load(self) -> Run:
        """A view for work on single league-seasons, which many runs may do at once."""
        with self.home.lock("work"):
            return self._run or Run.start(self.home)


@contextmanager
def as_failure() -> Iterator[None]:
    try:
        yield
    except PlusMinusError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
