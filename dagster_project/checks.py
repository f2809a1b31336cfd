"""Asset checks. Each takes the run and its asset's tables, and returns whether it passed and why."""

from collections.abc import Callable
from typing import NamedTuple

import dagster as dg
import polars as pl

from dagster_project.metadata import preview
from pm_pipeline.steps.engine import Run
from pm_pipeline.steps.matches import corpus
from pm_pipeline.table import Frames

LARGEST_IMBALANCE = 1e-4
CHANCE_ERRORS, XG_SLACK, FORECAST_SLACK = 3, 0.02, 0.02


class Check(NamedTuple):
    """`faults` returns the rows that are wrong, so none is a pass."""

    asset: str
    name: str
    description: str
    faults: Callable[[Run, Frames], pl.DataFrame]
    severity: dg.AssetCheckSeverity = dg.AssetCheckSeverity.WARN

    @property
    def spec(self) -> dg.AssetCheckSpec:
        return dg.AssetCheckSpec(self.name, asset=self.asset, description=self.description)

    def evaluate(self, run: Run, frames: Frames) -> dg.AssetCheckResult:
        faults = self.faults(run, frames)
        metadata = {"faults": faults.height} | ({"first faults": preview(faults, 50)} if faults.height else {})
        return dg.AssetCheckResult(
            passed=faults.is_empty(), check_name=self.name, severity=self.severity, metadata=metadata
        )


def _wrong_totals(run: Run, frames: Frames) -> pl.DataFrame:
    totals = corpus(run).stints.group_by("match_id").agg(pl.col("home_goals", "away_goals").sum())
    return frames["matches"].join(totals, on=totals.columns, how="anti")


def _miscalibrated(bands: pl.DataFrame, stated: str, observed: str, count: str, slack: float) -> pl.DataFrame:
    chance = (pl.col(stated) * (1 - pl.col(stated)) / pl.col(count)).sqrt()
    return bands.filter((pl.col(stated) - pl.col(observed)).abs() > slack + CHANCE_ERRORS * chance)


def _on_the_edge(_: Run, frames: Frames) -> pl.DataFrame:
    penalty = pl.col("penalty")
    is_edge = ((penalty == penalty.min()) | (penalty == penalty.max())).over("model")
    return frames["tuning_grid"].filter(pl.col("is_chosen"), pl.col("brier").is_not_null(), is_edge)


CHECKS = (
    Check(
        "source_files",
        "all_files_are_readable",
        "A league-season with an unreadable file keeps its last good data, and is stale until the file is mended.",
        lambda run, _: run.catalogue.problem_rows().filter(pl.col("level").is_in(["failed", "stale"])),
        dg.AssetCheckSeverity.ERROR,
    ),
    Check(
        "linked_matches",
        "no_match_is_rejected",
        "Lists each unsound match with its reason.",
        lambda _, frames: frames["rejected_matches"],
    ),
    Check(
        "linked_matches",
        "no_match_needs_mending",
        "Lists each accepted match that was repaired or lost its xG, with the reason.",
        lambda _, frames: frames["match_findings"],
    ),
    Check(
        "linked_matches",
        "stint_goals_add_up",
        "In every accepted match, the stints' goals add up to the score.",
        _wrong_totals,
        dg.AssetCheckSeverity.ERROR,
    ),
    Check(
        "xg_calibration",
        "xg_is_calibrated",
        "In each band of xG, shots are scored about as often as their xG says.",
        lambda _, frames: _miscalibrated(frames["xg_calibration"], "xg", "scored", "shots", XG_SLACK),
    ),
    Check(
        "tuning_grid",
        "penalty_is_inside_the_grid",
        "If the best penalty is the first or last, widen `penalties`.",
        _on_the_edge,
    ),
    Check(
        "ratings",
        "solver_converged",
        "Each model's ratings satisfy its normal equations.",
        lambda _, frames: frames["convergence"].filter(~(pl.col("imbalance") <= LARGEST_IMBALANCE)),
        dg.AssetCheckSeverity.ERROR,
    ),
    Check(
        "backtest",
        "forecasts_are_calibrated",
        "Results happen about as often as impact's forecasts say.",
        lambda _, frames: _miscalibrated(
            frames["forecast_calibration"].filter(model="impact"), "stated", "observed", "forecasts", FORECAST_SLACK
        ),
    ),
)


def checks_of(asset: str) -> list[Check]:
    return [check for check in CHECKS if check.asset == asset]
