"""Spreading work over the machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import current_thread
from typing import Any, TypeVar

from joblib import cpu_count, parallel_config
from joblib.parallel import SequentialBackend, ThreadingBackend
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


class _Threads(ThreadingBackend):
    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        def on_one_core() -> Any:
            threadpool_limits(1, "openmp")  # which each thread has to set for itself
            return func()

        return super().submit(on_one_core, callback)

    def get_nested_backend(self) -> tuple[Any, None]:
        return SequentialBackend(), None


@contextmanager
def joblib_in_threads() -> Iterator[None]:
    """As `in_threads`, for the loops within scikit-learn. A Celery worker may not start processes."""
    with threadpool_limits(1), parallel_config(_Threads(), n_jobs=thread_count()):
        yield
