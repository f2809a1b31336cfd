"""scikit-learn's own loops, on our threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from joblib import parallel_config
from joblib.parallel import SequentialBackend, ThreadingBackend
from threadpoolctl import threadpool_limits

from pm_pipeline.parallel import on_one_core, thread_count


class _Threads(ThreadingBackend):
    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        def alone() -> Any:
            threadpool_limits(1, "openmp")
            return func()

        return super().submit(alone, callback)

    def get_nested_backend(self) -> tuple[Any, None]:
        return SequentialBackend(), None


@contextmanager
def joblib_in_threads() -> Iterator[None]:
    """As `in_threads`, for the loops within scikit-learn. A Celery worker may not start processes."""
    with on_one_core(), parallel_config(_Threads(), n_jobs=thread_count()):
        yield
