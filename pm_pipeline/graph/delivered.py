"""What the user has given a home, as one run sees it."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.discovery.catalogue import REFERENCE, Catalogue
from pm_pipeline.home import Home
from pm_pipeline.linking.overrides import read_overrides
from pm_pipeline.table import digest


@dataclass(frozen=True)
class Delivered:
    home: Home
    catalogue: Catalogue

    @cached_property
    def fingerprint(self) -> str:
        """Of the source files' data and faults, but not of their names or times."""
        data = [(key, self.catalogue.fingerprint(key)) for key in [*self.catalogue.partitions, REFERENCE]]
        return digest(data, self.catalogue.errors)

    @cached_property
    def manual_links(self) -> pl.DataFrame | FeedError:
        """A fault is kept, to be raised by the step that reads the rows."""
        try:
            return read_overrides(self.home.overrides_file)
        except FeedError as error:
            return error
