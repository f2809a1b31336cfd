"""The time limit of a run under the daemon, which stands still while the run waits for the home's lock."""

import faulthandler
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import dagster as dg

LIMIT_TAG, NO_LIMIT = "dagster/max_runtime", "0"
GRACE_SECONDS = 30


@dataclass
class TimeLimit:
    instance: dg.DagsterInstance
    run_id: str
    seconds: float  # since `started`, with the waits so far
    started: float = field(default_factory=time.monotonic)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        self._arm()
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()

    @contextmanager
    def paused(self) -> Iterator[None]:
        since = time.monotonic()
        faulthandler.cancel_dump_traceback_later()
        self.instance.add_run_tags(self.run_id, {LIMIT_TAG: NO_LIMIT})
        try:
            yield
        finally:
            self.seconds += time.monotonic() - since
            self.instance.add_run_tags(self.run_id, {LIMIT_TAG: f"{self.seconds:.1f}"})
            self._arm()

    def _arm(self) -> None:
        """Dagster's monitor only asks a run to stop. One that is stuck would keep the home's lock."""
        if sys.__stderr__:
            left = max(self.started + self.seconds - time.monotonic(), 0)
            faulthandler.dump_traceback_later(left + GRACE_SECONDS, exit=True, file=sys.__stderr__)
