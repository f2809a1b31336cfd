"""Reading the stored stints on one core while a command imports Dagster and the models on another."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import duckdb

from pm_pipeline.home import Home
from pm_pipeline.stints.schema import STINT_TABLES
from pm_pipeline.store.assets import AssetStore
from pm_pipeline.store.database import batches, read_each
from pm_pipeline.store.recent import RECENT


@contextmanager
def reading_stints_ahead(home: Home) -> Iterator[None]:
    """Into `RECENT`, while there is room."""
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(_read, AssetStore.of(home))
        yield
        reading.result()


def _read(store: AssetStore) -> None:
    with suppress(duckdb.Error):  # they may be damaged, or an older release's: the run will see to that
        for batch in batches(store.files("stints")):
            if not all(map(RECENT.keep, batch, read_each(batch, STINT_TABLES))):
                return
