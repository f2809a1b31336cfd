"""Whether things happen as often as their stated chances say."""

import polars as pl

SLACK, STANDARD_ERRORS = 0.02, 3


def miscalibrated(bands: pl.DataFrame, stated: str, observed: str, count: str) -> pl.DataFrame:
    """The bands that miss by more than chance explains. The other arguments name their columns."""
    error = (pl.col(stated) * (1 - pl.col(stated)) / pl.col(count)).sqrt()
    return bands.filter((pl.col(stated) - pl.col(observed)).abs() > SLACK + STANDARD_ERRORS * error)
