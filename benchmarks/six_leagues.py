"""The main real set, with its values and odds: a first run, a refit, the ridge grid and every interface."""

import datetime as dt
import shutil

import polars as pl
from polars.testing import assert_frame_equal

from benchmarks import interfaces, pipeline
from benchmarks.common import REAL_DATA
from benchmarks.fit import report_fits
from pm_pipeline.api import Ratings
from pm_pipeline.home import Home

LATEST = "spain-la-liga/2021-22/matches.csv"
ABOUT_THE_RUN = ("fit", "source_files")


def prepared_home(folder):
    """With a copy of the matches in `data`, which the benchmark may change."""
    shutil.copytree(REAL_DATA / "six-leagues", folder / "data", copy_function=shutil.copyfile)
    home = Home.locate(folder / "home").create()
    home.remember("sources", [str(REAL_DATA / name) for name in ("odds", "values")])
    home.remember("backtest_from", dt.date(2020, 7, 1))
    return home


def report_speed(folder):
    home, data = prepared_home(folder), folder / "data"
    whole = pl.read_csv(data / LATEST, infer_schema=False)
    unplayed = whole.with_columns(
        pl.when(pl.col("date") < pl.col("date").max()).then(pl.col("home_goals", "away_goals"))
    )
    first, from_nothing = pipeline.measure_run(data, home.root), _results(home)
    unplayed.write_csv(data / LATEST)
    pipeline.measure_run(data, home.root)
    whole.write_csv(data / LATEST)
    refit = pipeline.measure_run(data, home.root)
    for name, rows in _results(home).items():
        assert_frame_equal(rows, from_nothing[name], rel_tol=1e-9, abs_tol=1e-9)
    pipeline.report_stages({"six-leagues": first, "After one new match day": refit})
    print("Every table after the refit equals that of the run from nothing.\n")
    interfaces.report_questions(home)
    interfaces.report_pages(home)
    interfaces.report_daemon(home, lambda: unplayed.write_csv(data / LATEST))
    report_fits("six-leagues", home.root)


def _results(home):
    with Ratings(home.root) as ratings:
        return {name: ratings.table(name) for name in ratings.tables()["name"] if name not in ABOUT_THE_RUN}
