"""`plusminus run` from files to report: each stage's time and peak memory, a refit, and Dagster's share."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import polars as pl
import psutil

from benchmarks.common import print_table
from pm_pipeline.simulation.tables import write_simulation

STAGES = {
    "source_files": "Read the files",
    "stints": "Stints",
    **dict.fromkeys(
        ["linked_matches", "odds", "valuations", "fifa_ratings", "leagues", "keeper_skills", "players"], "Links"
    ),
    **dict.fromkeys(["xg_model", "inplay_model", "xg_calibration"], "xG and in-play models"),
    **dict.fromkeys(["shot_xg", "win_probabilities", "stint_targets"], "Targets"),
    "tuning_grid": "Tuning",
    "ratings": "Ratings and intervals",
    **dict.fromkeys(["rating_history", "latest_history", "match_features", "players_of_the_year"], "History"),
    **dict.fromkeys(["fixture_forecasts", "season_forecasts"], "Fixtures and seasons"),
    **dict.fromkeys(["basic_plus_minus", "adjusted_plus_minus", "team_strengths"], "Classic ratings"),
    **dict.fromkeys(["backtest", "reliability", "player_tests"], "Backtest"),
    **dict.fromkeys(["projections", "player_values"], "Projections and values"),
    "warehouse": "Warehouse",
    "report": "Report",
}
WHOLE, ORCHESTRATION = "Whole run", "Of which start-up and Dagster"


def write_by_season(tables, folder):
    """A folder for each league and season, as data usually arrives."""
    for (league, season), matches in tables["matches"].group_by("league", "season"):
        part = {
            name: tables[name].join(matches, on="match_id", how="semi")
            for name in ("matches", "lineups", "events", "shots")
        }
        part |= {name: tables[name].join(part["lineups"], on="player_id", how="semi") for name in ("players", "truth")}
        write_simulation(part, folder / league / season)


def last_day_of_one_league(tables):
    """The tables without it, and the whole of its league-season."""
    matches = tables["matches"]
    last = matches.filter(kind="league").row(-1, named=True)
    is_its_season = (pl.col("league") == last["league"]) & (pl.col("season") == last["season"])
    without = matches.filter(~(is_its_season & (pl.col("date") == last["date"])))
    return tables | {"matches": without}, tables | {"matches": matches.filter(is_its_season)}


class Measured(NamedTuple):
    seconds: float
    cells: dict  # by stage, its seconds and peak gigabytes


def gigabytes(process):
    """With its helpers'."""
    total = 0
    with suppress(psutil.Error):
        for each in [process, *process.children()]:
            total += each.memory_info().rss
    return total / 1e9


def measure_run(source, home):
    """Watches the command from outside. Stages overlap, so their times add up to more than the whole."""
    started, samples = time.time(), []
    command = [sys.executable, "-m", "benchmarks.clocked", "run", source, "--home", home]
    with tempfile.TemporaryFile() as output, psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            samples.append((time.time(), gigabytes(process)))
            time.sleep(0.2)
        seconds = time.time() - started
        assert process.returncode == 0, f"{command} failed"
        output.seek(0)
        spans = json.loads(output.readlines()[-1])

    def cell(own):
        peak = max((gb for at, gb in samples if any(first <= at <= last for first, last in own)), default=None)
        return f"{_covered(own):.0f} s" + (f", {peak:.1f} GB" if peak else "")

    cells = {stage: cell([span for step, *span in spans if STAGES[step] == stage]) for stage in STAGES.values()}
    outside = 1 - _covered([span for _, *span in spans]) / seconds
    return Measured(seconds, cells | {WHOLE: cell([(started, started + seconds)]), ORCHESTRATION: f"{outside:.0%}"})


def _covered(spans):
    """The seconds that lie in any of them."""
    total = reached = 0
    for first, last in sorted(spans):
        total, reached = total + max(last - max(first, reached), 0), max(reached, last)
    return total


def report_stages(runs):
    stages = next(iter(runs.values())).cells
    print_table(["Stage", *runs], [[stage, *(run.cells[stage] for run in runs.values())] for stage in stages])
