"""Spreading work over the machine's cores."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from threading import current_thread
from typing import Any, TypeVar

from joblib import cpu_count, parallel_config
from joblib.parallel import SequentialBackend, ThreadingBackend
from threadpoolctl import ThreadpoolController, threadpool_limits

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
    libraries = _threaded_libraries(len(sys.modules))
    one_core = partial(libraries.limit, limits=1, user_api="openmp")  # which each thread has to set for itself
    with libraries.limit(limits=1), ThreadPoolExecutor(thread_count(), WORKER, one_core) as pool:
        return list(pool.map(work, items))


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
