"""Pictures that the UI shows beside three assets."""

import base64
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl

from pm_pipeline.cache import Cache
from pm_pipeline.table import Frames, digest

FINEST = 0.005  # of a chance: about a pixel


def _xg_calibration(figure: Any, bands: pl.DataFrame) -> None:
    axes = figure.subplots()
    axes.axline((0, 0), slope=1, color="grey", linewidth=1)
    axes.plot(bands["xg"], bands["scored"], "o-")
    axes.set(xlabel="xG", ylabel="Share of shots scored")


def _tuning_surface(figure: Any, grid: pl.DataFrame) -> None:
    models = grid.drop_nulls("penalty").partition_by("model")
    for axes, points in zip(figure.subplots(1, len(models), sharey=True, squeeze=False)[0], models, strict=True):
        for line in points.partition_by("half_life_days"):
            axes.semilogx(line["penalty"], line["brier"], label=f"{line['half_life_days'][0]:g} days")
        axes.plot(*points.filter("is_chosen").select("penalty", "brier"), "ko")
        axes.set(title=points["model"][0], xlabel="Penalty")
    figure.axes[0].set_ylabel("Brier score")
    figure.axes[0].legend(title="Half-life")


def _inplay_curves(figure: Any, states: pl.DataFrame) -> None:
    axes, level = figure.subplots(), states.filter(pl.col("manpower") == 0, pl.col("goal_difference").abs() <= 2)
    curves = (
        level.group_by("goal_difference", "minute")
        .agg(pl.col("p_home").mean())
        .sort(-pl.col("goal_difference"), "minute")
    )
    for curve in curves.partition_by("goal_difference"):
        axes.plot(curve["minute"], curve["p_home"], label=f"{curve['goal_difference'][0]:+d}")
    axes.set(xlabel="Minute", ylabel="Chance of a home win")
    axes.legend(title="Home lead")


PLOTS: dict[str, Callable[[Any, pl.DataFrame], None]] = {
    "xg_calibration": _xg_calibration,
    "tuning_grid": _tuning_surface,
    "inplay": _inplay_curves,
}


def plots(frames: Frames, cache: Cache) -> dict[str, dg.MetadataValue]:
    drawn_by = Path(__file__).read_bytes()
    if "xg_calibration" in frames:  # each match day moves it, but mostly by less than would show
        points = frames["xg_calibration"].select((pl.col("xg", "scored") / FINEST).round() * FINEST)
        frames = frames | {"xg_calibration": points}
    return {
        f"{name} plot": dg.MetadataValue.md(
            cache.recall(f"{name} plot", digest(frames[name], drawn_by), partial(_picture, draw, frames[name]))
        )
        for name, draw in PLOTS.items()
        if name in frames and frames[name].height
    }


def _picture(draw: Callable[[Any, pl.DataFrame], None], frame: pl.DataFrame) -> str:
    from matplotlib.figure import Figure

    figure, picture = Figure(figsize=(8, 3.6), layout="tight"), io.BytesIO()
    draw(figure, frame)
    figure.savefig(picture, format="png", dpi=90)
    return f"![plot](data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()})"
