"""Helper processes, for work that holds the interpreter and so gains nothing from threads."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

import psutil

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.garbage import collect_garbage_rarely
from pm_pipeline.parallel import is_in_a_long_job, thread_count

R = TypeVar("R")

IDLE_SECONDS = 10
ON_ONE_CORE = dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def in_a_process(work: Callable[..., R], *arguments: Any) -> R:
    """For one item of `in_threads`. A short job would not repay starting a process, and does without."""
    may_start_one = not multiprocessing.current_process().daemon  # a Celery worker may not
    if not (is_in_a_long_job() and may_start_one and thread_count() > 1):
        return work(*arguments)
    from joblib.externals.loky import get_reusable_executor

    helpers = get_reusable_executor(
        thread_count(), timeout=IDLE_SECONDS, initializer=_serve, initargs=[os.getpid()], env=ON_ONE_CORE
    )
    try:
        return helpers.submit(work, *arguments).result()
    except BrokenExecutor:
        raise PlusMinusError("A helper process was stopped, perhaps for lack of memory. Run again to go on.") from None


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it, even if it is killed."""

    def end_with_parent() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(1)

    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
