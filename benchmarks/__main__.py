"""python -m benchmarks [readers] [world] [paper] [tenfold] [intervals]; with no names, all of them."""

import sys
import tempfile
from pathlib import Path

from benchmarks import pipeline
from benchmarks.common import REAL_DATA, paper_plan, print_table
from benchmarks.fit import compare_fits
from benchmarks.intervals import report_intervals
from benchmarks.readers import compare_readers
from pm_pipeline.home import Home
from pm_pipeline.simulation.tables import simulate
from pm_pipeline.steps.engine import Run


def report_fits(name, home):
    print_table(
        [f"Ridge grid, {name}", "Seconds", "Times ours", "Largest error"], compare_fits(Run.start(Home.locate(home)))
    )


def report_stages(runs):
    stages = next(iter(runs.values()))
    print_table(
        ["Stage", *runs],
        [[stage, *(run[stage] for run in runs.values())] for stage in stages],
    )


def world(folder):
    stages = pipeline.measure_run(REAL_DATA / "world", folder / "home")
    report_stages({"world": stages})
    report_fits("world", folder / "home")


def simulated(name, times, folder):
    tables = simulate(paper_plan(times), seed=0)
    print(f"{name}: " + ", ".join(f"{frame.height:,} {table}" for table, frame in tables.items()) + "\n")
    earlier, new_day = pipeline.last_day_of_one_league(tables)
    pipeline.write_by_season(earlier, folder / "data")
    runs = {name: pipeline.measure_run(folder / "data", folder / "home")}
    pipeline.write_by_season(new_day, folder / "data")
    runs[f"{name}, refit"] = pipeline.measure_run(folder / "data", folder / "home")
    report_stages(runs)
    report_fits(name, folder / "home")


def main(names):
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            if name in ("readers", "world") and not REAL_DATA.exists():
                print(f"Skipping {name}: no real matches at PLUSMINUS_TEST_DATA.\n")
            elif name == "readers":
                print_table(["Reader", "Ours, ms", "kloppy, ms", "Times ours"], compare_readers(Path(folder)))
            elif name == "intervals":
                report_intervals()
            elif name == "world":
                world(Path(folder))
            else:
                simulated(name, {"paper": 1, "tenfold": 10}[name], Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:] or ["readers", "world", "paper", "tenfold", "intervals"])
