"""`plusminus run` from files to report: each stage's time and peak memory, a refit, and Dagster's share."""

import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import dagster as dg
import polars as pl
import psutil

from pm_pipeline.home import Home
from pm_pipeline.simulation.tables import write_simulation

STAGES = {
    "source_files": "Read the files",
    **dict.fromkeys(
        ["league_seasons", "raw_odds", "raw_fifa", "raw_valuations", "raw_leagues", "raw_profiles", "manual_links"],
        "Read the files",
    ),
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
    """Watches the command from outside."""
    started, samples = time.time(), []
    command = [sys.executable, "-m", "benchmarks.clocked", "run", source, "--home", home]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            samples.append((time.time(), gigabytes(process)))
            time.sleep(0.1)
        at_work = float(process.stdout.read().split()[-1])
    assert process.returncode == 0, f"{command} failed"
    seconds, peaks = (
        defaultdict(float, {WHOLE: time.time() - started}),
        defaultdict(float, {WHOLE: max(gb for _, gb in samples)}),
    )
    with dg.DagsterInstance.from_config(str(Home.locate(home).dagster)) as instance:
        steps = [step for run in instance.get_runs() for step in instance.get_run_step_stats(run.run_id)]
    for step in (step for step in steps if step.start_time > started):
        stage = STAGES[step.step_key]
        seconds[stage] += step.end_time - step.start_time
        peaks[stage] = max([peaks[stage], *(gb for at, gb in samples if step.start_time <= at <= step.end_time)])
    cells = {stage: f"{seconds[stage]:.0f} s, {peaks[stage]:.1f} GB" for stage in [*STAGES.values(), WHOLE]}
    return Measured(seconds[WHOLE], cells | {ORCHESTRATION: f"{1 - at_work / seconds[WHOLE]:.0%}"})
