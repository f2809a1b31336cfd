"""What the benchmarks share."""

import os
import time
from pathlib import Path

from pm_pipeline.simulation.leagues import Plan

REAL_DATA = Path(os.environ.get("PLUSMINUS_TEST_DATA", "../shared/data")).resolve()
PAPER_MATCHES = 20_868


def paper_plan(times=1):
    """The paper's 11 leagues, 8 seasons and 11,000 players; more matches means more leagues."""
    return Plan(PAPER_MATCHES * times, leagues=11 * times, clubs=16, retirement_share=0.23)


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def print_table(header, rows):
    """As Markdown, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
