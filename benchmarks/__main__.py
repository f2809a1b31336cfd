"""python -m benchmarks [PART ...]: some of `PARTS`, or all."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import interfaces, pipeline, six_leagues, transfermarkt
from benchmarks.common import REAL_DATA, paper_plan, print_table, timed
from benchmarks.forecasts import report_forecasts
from benchmarks.intervals import report_intervals
from benchmarks.pipeline import report_stages
from benchmarks.readers import compare_readers
from benchmarks.recruitment import report_recruitment
from pm_pipeline.api import rate
from pm_pipeline.home import Home
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate

SIZES = {"paper": 1, "tenfold": 10}


def accuracy(folder):
    home = six_leagues.prepared_home(folder)
    pipeline.measure_run(folder / "data", home.root)
    report_forecasts(home.root)
    report_recruitment(home.root)


def at_transfermarkts_size(folder):
    transfermarkt.write(transfermarkt.at_real_size(), folder / "data")
    report_stages({"transfermarkt": pipeline.measure_run(folder / "data", folder / "home")})
    interfaces.report_questions(Home.locate(folder / "home"))
    interfaces.report_pages(Home.locate(folder / "home"))


def small(folder):
    """Where start-up is most of the time."""
    tables = simulate(Plan.of_size(600), seed=1)
    pipeline.write_by_season(tables, folder / "data")
    seconds = pipeline.measure_run(folder / "data", folder / "home").seconds
    in_memory, _ = timed(lambda: rate(*(tables[name] for name in ("matches", "lineups", "events", "shots"))))
    print(f"600 matches take {seconds:.0f} s from files to report, and {in_memory:.1f} s in `rate`.\n")
    interfaces.report_questions(Home.locate(folder / "home"))


def readers(folder):
    print_table(["Reader", "Ours, ms", "kloppy, ms", "Times ours"], compare_readers(folder))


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
    return first.seconds


ON_REAL_DATA = {"six-leagues": six_leagues.report_speed, "readers": readers, "accuracy": accuracy}
PARTS = ON_REAL_DATA | {"transfermarkt": at_transfermarkts_size, "small": small}
PARTS |= {name: partial(simulated, name) for name in SIZES} | {"intervals": lambda _: report_intervals()}


def compile_loops():
    """Once after an install, and in nobody's time."""
    with tempfile.TemporaryDirectory() as folder:
        pipeline.write_by_season(simulate(Plan.of_size(600), seed=0), Path(folder, "data"))
        pipeline.measure_run(Path(folder, "data"), Path(folder, "home"))


def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(PARTS)}.")
    compile_loops()
    seconds = {}
    for name in names:
        if name in ON_REAL_DATA and not REAL_DATA.exists():
            print(f"Skipping {name}: no real matches at PLUSMINUS_TEST_DATA.\n")
            continue
        with tempfile.TemporaryDirectory() as folder:
            seconds[name] = PARTS[name](Path(folder))
    if seconds.keys() >= SIZES.keys():
        print(f"Ten times the matches took {seconds['tenfold'] / seconds['paper']:.1f} times as long.")


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
