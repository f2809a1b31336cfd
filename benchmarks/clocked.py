"""The `plusminus` command, which at its end prints when each step was being computed, as JSON."""

import atexit
import json
import time
from functools import wraps

from dagster_project import assets
from dagster_project.cli import main
from pm_pipeline.graph.run import Run

spans = []


def clocked(work, name_of):
    @wraps(work)
    def timed(*arguments):
        started = time.time()
        try:
            return work(*arguments)
        finally:
            spans.append((name_of(*arguments), started, time.time()))

    return timed


if __name__ == "__main__":
    Run._make_one = clocked(Run._make_one, lambda _, step, partition: step.name)
    assets.scan = clocked(assets.scan, lambda *_: "source_files")
    atexit.register(lambda: print(json.dumps(spans)))
    main()
