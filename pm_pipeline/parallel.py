"""Spreading work over the machine's cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 8  # each holds a window of matches in memory
WORKER = "plusminus-worker"


def thread_count() -> int:
    return min(cpu_count(), MOST_THREADS)


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For work in compiled code, which frees the interpreter. A call from within a worker stays in it."""
    if current_thread().name.startswith(WORKER):
        return [work(item) for item in items]
    with threadpool_limits(1), ThreadPoolExecutor(thread_count(), WORKER, threadpool_limits, (1, "openmp")) as pool:
        return list(pool.map(work, items))
