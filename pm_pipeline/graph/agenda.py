"""Making a run's steps as soon as their needs are met, side by side. Its caller still takes them one by one."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Thread

from pm_pipeline.graph.run import Run
from pm_pipeline.graph.step import Computed, Step
from pm_pipeline.parallel import cancelling, on_one_core, thread_count

THREADS_AHEAD = 2


class _Agenda:
    def __init__(self, run: Run, target: Step) -> None:
        steps = (step for step in target.lineage if isinstance(step, Computed))
        self._run, self._changed = run, Condition()
        followers = Counter(need for step in target.lineage for need in step.lineage)
        # The longest go first, and then those that hold up the most. The rest fill the gaps.
        self._waiting = sorted(steps, key=lambda step: (not step.is_heavy, -followers[step]))
        self._under_way: set[Computed] = set()

    def work(self) -> None:
        while step := self._next():
            try:
                self._run.make(step, self._run.partitions_of(step))
            except BaseException:  # the run raises it again for the caller
                self.close()
            with self._changed:
                self._under_way.remove(step)
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._waiting.clear()
            self._changed.notify_all()

    def _next(self) -> Computed | None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting or any(map(self._is_ready, self._waiting)))
            if step := next(filter(self._is_ready, self._waiting), None):
                self._waiting.remove(step)
                self._under_way.add(step)
            return step

    def _is_ready(self, step: Computed) -> bool:
        has_to_wait = step.is_heavy and any(each.is_heavy for each in self._under_way)
        return not has_to_wait and {*self._waiting, *self._under_way}.isdisjoint(step.needs)


@contextmanager
def working_ahead(run: Run, target: Step) -> Iterator[None]:
    """Make the target's upstream in the background. It never publishes, so a blocking check still prevents that."""
    agenda = _Agenda(run, target)
    threads = [Thread(target=agenda.work) for _ in range(THREADS_AHEAD if thread_count() > 1 else 0)]
    with on_one_core():
        try:
            for thread in threads:
                thread.start()
            yield
        finally:
            agenda.close()
            with cancelling():
                for thread in filter(Thread.is_alive, threads):
                    thread.join()
