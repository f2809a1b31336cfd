"""The `plusminus` command, which at its end prints the seconds that it spent outside Dagster's own work."""

import atexit
import threading
import time
from functools import wraps

from dagster_project import assets
from dagster_project.cli import main
from pm_pipeline.graph.run import Run

clock = {"seconds": 0.0, "is_running": False}


def clocked(work):
    @wraps(work)
    def outermost_only(*arguments, **options):
        if clock["is_running"] or threading.current_thread() is not threading.main_thread():
            return work(*arguments, **options)
        clock["is_running"], started = True, time.perf_counter()
        try:
            return work(*arguments, **options)
        finally:
            clock.update(seconds=clock["seconds"] + time.perf_counter() - started, is_running=False)

    return outermost_only


if __name__ == "__main__":
    for owner, names in {Run: ("make",), assets: ("scan",)}.items():
        for name in names:
            setattr(owner, name, clocked(getattr(owner, name)))
    atexit.register(lambda: print(clock["seconds"]))
    main()
