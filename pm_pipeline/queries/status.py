"""Where each league and season stands: as published, and as the last scan found it."""

import polars as pl

from pm_pipeline.feeds.catalogue import Catalogue
from pm_pipeline.home import Home
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.store.schema import LEAGUE_SEASONS
from pm_pipeline.table import TEXT


def status(home: Home, catalogue: Catalogue) -> pl.DataFrame:
    """A league-season is `pending` if its files have been read since the warehouse was made."""
    published = LEAGUE_SEASONS.from_rows()
    if home.warehouse.exists():
        with Warehouse(home.root) as warehouse:
            published = warehouse.table("league_seasons")
    rows = [(key, state, catalogue.fingerprint(key)) for key, state in catalogue.states.items()]
    found = pl.DataFrame(rows, dict.fromkeys(("partition", "state", "found"), TEXT), orient="row")
    is_pending = (pl.col("state") == "ok") & pl.col("found").ne_missing(pl.col("inputs"))
    return (
        found.join(published.drop("state"), on="partition", how="left", maintain_order="left")
        .with_columns(state=pl.when(is_pending).then(pl.lit("pending")).otherwise("state"))
        .drop("found", "inputs")
    )
