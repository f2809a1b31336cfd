"""Spreading work over the machine's cores."""

import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from threading import Thread, current_thread, local
from typing import Any, TypeVar

import psutil
from joblib import cpu_count, parallel_config
from joblib.externals.loky import get_reusable_executor
from joblib.parallel import SequentialBackend, ThreadingBackend
from threadpoolctl import ThreadpoolController, threadpool_limits

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 8  # each holds a window of matches in memory
WORKER = "plusminus-worker"
WORTH_PROCESSES = 20  # items
IDLE_SECONDS = 10
ON_ONE_CORE = dict.fromkeys(["POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"], "1")

_job = local()


@cache
def thread_count() -> int:
    return min(cpu_count(), MOST_THREADS)


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For work in compiled code, which frees the interpreter. A call from within a worker stays in it."""
    return list(as_they_come(work, items := list(items), len(items)))


def as_they_come(work: Callable[[T], R], items: Sequence[T], ahead: int = MOST_THREADS) -> Iterator[R]:
    """As `in_threads`, in order. The work goes on while the caller uses a result, but only so many items `ahead`."""
    if len(items) < 2 or current_thread().name.startswith(WORKER):
        yield from map(work, items)
        return
    libraries = _threaded_libraries(len(sys.modules))

    def begin() -> None:
        libraries.limit(limits=1, user_api="openmp")  # each thread has to set this for itself
        _job.is_long = len(items) >= WORTH_PROCESSES

    with libraries.limit(limits=1):
        pool, under_way = ThreadPoolExecutor(thread_count(), WORKER, begin), deque[Future[R]]()
        try:
            for item in items:
                under_way.append(pool.submit(work, item))
                if len(under_way) > ahead:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def in_a_process(work: Callable[..., R], *arguments: Any) -> R:
    """For work that holds the interpreter, as one item of `in_threads`. A short job would not repay a process."""
    may_start_one = not multiprocessing.current_process().daemon  # a Celery worker may not
    if not (getattr(_job, "is_long", False) and may_start_one and thread_count() > 1):
        return work(*arguments)
    helpers = get_reusable_executor(
        thread_count(), timeout=IDLE_SECONDS, initializer=_serve, initargs=[os.getpid()], env=ON_ONE_CORE
    )
    return helpers.submit(work, *arguments).result()


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it, even if it is killed."""

    def end_with_parent() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()


@lru_cache(maxsize=1)
def _threaded_libraries(_modules_imported: int) -> ThreadpoolController:
    """Looking for them is slow, and only an import can bring another."""
    return ThreadpoolController()


class _Threads(ThreadingBackend):
    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        def on_one_core() -> Any:
            threadpool_limits(1, "openmp")
            return func()

        return super().submit(on_one_core, callback)

    def get_nested_backend(self) -> tuple[Any, None]:
        return SequentialBackend(), None


@contextmanager
def joblib_in_threads() -> Iterator[None]:
    """As `in_threads`, for the loops within scikit-learn. A Celery worker may not start processes."""
    with threadpool_limits(1), parallel_config(_Threads(), n_jobs=thread_count()):
        yield
