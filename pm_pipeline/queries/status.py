"""Where each league and season stands: as published, and as the last scan found it."""

import datetime as dt
from collections.abc import Iterator

import polars as pl

from pm_pipeline.feeds.discovery.catalogue import Catalogue
from pm_pipeline.feeds.schema import REJECTED
from pm_pipeline.home import Home
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.store.schema import LEAGUE_SEASONS
from pm_pipeline.table import TEXT

MOST_LISTED = 10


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


def match_lines(warehouse: Warehouse) -> Iterator[str]:
    """What became of the faulty matches, and why, with the file at fault."""
    tables = {
        "rejected_matches": warehouse.table("rejected_matches").with_columns(outcome=pl.lit(REJECTED)),
        "match_findings": warehouse.table("match_findings"),
    }
    for name, table in tables.items():
        for (outcome,), rows in table.sort("outcome", maintain_order=True).group_by("outcome", maintain_order=True):
            for match_id, file, reason in rows.select("match_id", "source_file", "reason").head(MOST_LISTED).rows():
                yield f"{outcome}: {match_id}: {file}: {reason}"
            if rows.height > MOST_LISTED:
                yield f"{outcome}: {rows.height - MOST_LISTED:,} more, which `plusminus export {name}` saves"


def age_lines(warehouse: Warehouse) -> Iterator[str]:
    for feed, last_date in warehouse.table("feeds").rows():
        days = (dt.date.today() - last_date).days
        age = {0: "today", 1: "yesterday"}.get(days, f"{days:,} days ago" if days > 0 else "which is still to come")
        yield f"{feed}: its last {'value' if feed == 'valuations' else 'match'} is of {last_date}, {age}"
