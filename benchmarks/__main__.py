"""python -m benchmarks [readers] [world] [paper] [tenfold] [transfermarkt] [intervals] [accuracy], or all."""

import datetime as dt
import sys
import tempfile
from pathlib import Path

from benchmarks import pipeline, transfermarkt
from benchmarks.common import REAL_DATA, paper_plan, print_table
from benchmarks.fit import compare_fits
from benchmarks.forecasts import report_forecasts
from benchmarks.intervals import report_intervals
from benchmarks.readers import compare_readers
from benchmarks.recruitment import report_recruitment
from pm_pipeline.api import rate
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate

SIZES = {"paper": 1, "tenfold": 10}
PARTS = ["readers", "world", *SIZES, "transfermarkt", "intervals", "accuracy"]


def report_fits(name, home):
    print_table(
        [f"Ridge grid, {name}", "Seconds", "Times ours", "Largest error"], compare_fits(HomeRun(Home.locate(home)))
    )


def report_stages(runs):
    stages = next(iter(runs.values())).cells
    print_table(["Stage", *runs], [[stage, *(run.cells[stage] for run in runs.values())] for stage in stages])


def world(folder):
    report_stages({"world": pipeline.measure_run(REAL_DATA / "world", folder / "home")})
    report_fits("world", folder / "home")


def accuracy(folder):
    home = Home.locate(folder).create()
    home.remember("sources", [str(REAL_DATA / name) for name in ("six-leagues", "odds", "values")])
    home.remember("backtest_from", dt.date(2020, 7, 1))
    report_stages({"six-leagues": pipeline.measure_run(REAL_DATA / "six-leagues", folder)})
    report_forecasts(folder)
    report_recruitment(folder)


def simulated(name, folder):
    """Returns the seconds from files to report."""
    tables = simulate(paper_plan(SIZES[name]), seed=0)
    print(f"{name}: " + ", ".join(f"{frame.height:,} {table}" for table, frame in tables.items()) + "\n")
    earlier, new_day = pipeline.last_day_of_one_league(tables)
    pipeline.write_by_season(earlier, folder / "data")
    first = pipeline.measure_run(folder / "data", folder / "home")
    pipeline.write_by_season(new_day, folder / "data")
    refit = pipeline.measure_run(folder / "data", folder / "home")
    report_stages({name: first, f"{name}, refit": refit})
    print(f"The refit took {refit.seconds / first.seconds:.0%} of the first run.\n")
    report_fits(name, folder / "home")
    return first.seconds


def compile_solver():
    """Once after an install, and in nobody's time."""
    tables = simulate(Plan.of_size(300), seed=0)
    rate(tables["matches"], tables["lineups"], tables["events"])


def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(PARTS)}.")
    compile_solver()
    seconds = {}
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            if name in ("readers", "world", "accuracy") and not REAL_DATA.exists():
                print(f"Skipping {name}: no real matches at PLUSMINUS_TEST_DATA.\n")
            elif name == "readers":
                print_table(["Reader", "Ours, ms", "kloppy, ms", "Times ours"], compare_readers(Path(folder)))
            elif name == "intervals":
                report_intervals()
            elif name == "transfermarkt":
                transfermarkt.write(transfermarkt.at_real_size(), Path(folder) / "data")
                report_stages({name: pipeline.measure_run(Path(folder) / "data", Path(folder) / "home")})
            elif name == "accuracy":
                accuracy(Path(folder))
            elif name == "world":
                world(Path(folder))
            else:
                seconds[name] = simulated(name, Path(folder))
    if seconds.keys() == SIZES.keys():
        print(f"Ten times the matches took {seconds['tenfold'] / seconds['paper']:.1f} times as long.")


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
