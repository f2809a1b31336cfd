"""Spreading work over the machine's cores."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache
from threading import Event, Semaphore, current_thread, local
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 8  # each holds a window of matches in memory
WORKER = "plusminus-worker"
LONG_JOB_ITEMS = 20

_job, _cancelled = local(), Event()


@cache
def thread_count() -> int:
    from joblib import cpu_count  # it would slow every question

    return min(cpu_count(), MOST_THREADS)


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For work in compiled code, which frees the interpreter. A call from within a worker stays in it."""
    return list(as_they_come(work, items := list(items), len(items)))


def as_they_come(work: Callable[[T], R], items: Sequence[T], ahead: int = MOST_THREADS) -> Iterator[R]:
    """As `in_threads`, in order. The work goes on while the caller uses a result, but only so many items `ahead`."""
    return _in_order(work, items, ahead, thread_count(), WORKER)


def overlapping(work: Callable[[T], R], items: Sequence[T], ahead: int = 1) -> Iterator[R]:
    """For large items that use threads for some of their work: two go on at once, and fill each other's gaps."""
    return _in_order(work, items, ahead, min(thread_count(), 2), "plusminus-leader")


def _in_order(work: Callable[[T], R], items: Sequence[T], ahead: int, threads: int, name: str) -> Iterator[R]:
    libraries = _threaded_libraries(len(sys.modules))

    def begin() -> None:
        libraries.limit(limits=1, user_api="openmp")  # each thread has to set this for itself
        _job.items = len(items)

    def unless_cancelled(item: T) -> R:
        if _cancelled.is_set():
            raise CancelledError
        return work(item)

    if len(items) < 2 or current_thread().name.startswith(WORKER):
        yield from map(unless_cancelled, items)
        return
    with on_one_core():
        pool, under_way = ThreadPoolExecutor(threads, name, begin), deque[Future[R]]()
        try:
            for item in items:
                under_way.append(pool.submit(unless_cancelled, item))
                if len(under_way) > ahead:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def a_core() -> AbstractContextManager[object]:
    """Hold one around long compiled work that waits for nothing. More at once would only crowd the memory."""
    return Semaphore(thread_count())


@contextmanager
def cancelling() -> Iterator[None]:
    """Meanwhile, work in any thread stops at its next item."""
    _cancelled.set()
    try:
        yield
    finally:
        _cancelled.clear()


def on_one_core() -> AbstractContextManager[object]:
    """For linear algebra. Our matrices are small, so its own threads would mostly spin, on cores that we need."""
    return _threaded_libraries(len(sys.modules)).limit(limits=1)


def is_in_a_long_job() -> bool:
    return getattr(_job, "items", 0) >= LONG_JOB_ITEMS


@lru_cache(maxsize=1)
def _threaded_libraries(_modules_imported: int) -> ThreadpoolController:
    """Looking for them is slow, and only an import can bring another."""
    return ThreadpoolController()
