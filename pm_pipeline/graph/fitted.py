"""Fitted models as tables, so that they are stored like any other result."""

import pickle
from collections.abc import Callable
from typing import Any

import polars as pl

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.table import TEXT, Frames, Table

MODEL = Table(
    "model",
    "One row: the fitted model",
    {"trained_on": (TEXT, "A digest of its data and settings"), "pickle": (pl.Binary(), "The model itself")},
)


def fit_once(inputs: Inputs, name: str, trained_on: str, fit: Callable[[], object]) -> Frames:
    model = inputs.cache.recall(name, trained_on, fit)
    return {"model": MODEL.from_rows([{"trained_on": trained_on, "pickle": pickle.dumps(model)}])}


def model_in(frames: Frames) -> Any:
    return pickle.loads(frames["model"]["pickle"].item())


def model_version(frames: Frames) -> str:
    return frames["model"]["trained_on"].item()
