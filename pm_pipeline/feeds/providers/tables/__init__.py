"""Plain tables: matches, lineups and events, and optionally shots, players, valuations and leagues."""

import re
from collections import defaultdict
from collections.abc import Iterable

from pm_pipeline.errors import FeedError, StrayFileError
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.providers.tables import rows
from pm_pipeline.feeds.providers.tables.assembly import feed_from_sheets
from pm_pipeline.feeds.providers.tables.reference import REFERENCE_COLUMNS
from pm_pipeline.feeds.providers.tables.rows import read_matches
from pm_pipeline.feeds.schema import PARTITION, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular.sheet import Sheet, column_key
from pm_pipeline.feeds.tabular.sheet_files import TABLE_SUFFIXES, header_candidates, read_sheets

COLUMNS = rows.COLUMNS | REFERENCE_COLUMNS
KNOWN_COLUMNS = {column for columns in COLUMNS.values() for column in columns}


def recognise(file: SourceFile, head: str) -> Label | None:
    if file.location.suffix.lower() not in TABLE_SUFFIXES:
        return None
    role = _role_by_name(file.location.stem) or next(
        filter(None, map(_role_by_header, header_candidates(file, head, KNOWN_COLUMNS))), None
    )
    if role in REFERENCE_COLUMNS:  # read apart, so that its faults cost no match
        return Label(role, str(file))
    # A folder's tables belong together even if each was zipped on its own.
    folder = re.sub(r"/(matches|line.?ups|events|shots|players)[^/]*\.zip$", "", str(file.location.parent))
    return Label(role, folder) if role else None


def _role_by_name(name: str) -> str | None:
    return column_key(name) if column_key(name) in COLUMNS else None


def _role_by_header(header: Iterable[str]) -> str | None:
    keys = set(header)
    return next((role for role, columns in COLUMNS.items() if keys >= set(map(column_key, columns))), None)


def read(delivery: Delivery) -> Feed:
    sheets: dict[str, list[Sheet]] = defaultdict(list)
    try:
        for role in sorted(delivery, key=list(COLUMNS).index):
            for file in delivery[role]:
                found = read_sheets(file, KNOWN_COLUMNS)
                if not found:
                    raise file.error("has no sheet with a header that we know")
                for name, sheet in found.items():
                    own_role = _role_by_header(sheet.cells.columns) or _role_by_name(name)
                    if own_role or len(found) == 1:
                        sheets[own_role or role].append(sheet)
        return feed_from_sheets(sheets, str(next(iter(delivery.values()))[0].location.parent))
    except FeedError as error:
        if not {"matches", "lineups"} & delivery.keys():
            raise StrayFileError(str(error)) from None
        listed = [read_matches(sheet).select(PARTITION).drop_nulls() for sheet in sheets["matches"]]
        partitions = sorted({key for frame in listed for key in frame["partition"]})
        raise FeedError(str(error), tuple(partitions)) from None


PROVIDER = Provider("tables", recognise, group_by_key, read)
