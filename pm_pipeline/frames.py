"""The frames that callers of the Python API bring."""

from typing import Any

import polars as pl

from pm_pipeline.errors import PlusMinusError


def as_polars(name: str, frame: Any) -> pl.DataFrame:
    """From Polars, pandas, or anything that Arrow can read."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        frame = frame.reset_index(drop=not any(frame.index.names) or bool(set(frame.index.names) & set(frame.columns)))
        # A column of objects may mix numbers and text, as minutes do.
        mixed = [column for column, dtype in frame.dtypes.items() if dtype == "object" or dtype == "category"]
        return pl.from_pandas(frame.astype(dict.fromkeys(mixed, "string")))
    if hasattr(frame, "__arrow_c_stream__"):
        return pl.DataFrame(frame)
    raise PlusMinusError(f"`{name}` must be a Polars, pandas or Arrow table, not a {type(frame).__name__}.")
