"""Tables that have lost their end since they were last read, although what is left of them reads well."""

import zlib
from typing import NamedTuple

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.discovery.catalogue import Outline
from pm_pipeline.feeds.provider import Delivery
from pm_pipeline.feeds.schema import IS_PLAYED, PARTS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular.sheet_files import TEXT_SUFFIXES

FIRST_CHECKED = 6  # 64 bytes
FEWEST_LOST = 3  # matches; fewer are an edit, or show in the matches' own checks
LONGEST_ROW = 4000  # bytes


class Shortened(NamedTuple):
    file: SourceFile
    old: Outline
    new: Outline
    ending: bytes
    has_last_row: bool

    @property
    def ends_a_row(self) -> bool:
        return self.ending.endswith(b"\n")

    @property
    def is_cut(self) -> bool:
        old, new = self.old, self.new
        if old.line_ends - new.line_ends <= 1:  # an edit, unless the last row breaks off
            return not self.ends_a_row and new.last_row != old.last_row and old.last_row.startswith(new.last_row)
        return old.beginnings[: len(new.beginnings)] == new.beginnings and not self.has_last_row


def outline_uncut(delivery: Delivery, last: dict[str, Outline]) -> tuple[dict[str, Outline], bool]:
    """The text tables' outlines, and whether the user has marked one as shortened on purpose."""
    outlines, shortened = {}, []
    for file in (file for files in delivery.values() for file in files):
        if file.location.suffix.lower() in TEXT_SUFFIXES:
            content, name = file.read(), file.location.name
            outlines[name] = _outline(content)
            if name in last and len(content) < last[name].size:
                ending = content[-8:].translate(None, b"\r\0")
                shortened.append(Shortened(file, last[name], outlines[name], ending, last[name].last_row in content))
    is_meant = any(table.ending.endswith(b"\n\n") for table in shortened)
    for table in shortened:
        is_withdrawal = table.ends_a_row and len(shortened) > 1  # matches leave every table, and by whole rows
        if table.is_cut and not (is_meant or is_withdrawal):
            raise table.file.error(
                f"is cut short: it stops after {table.new.size:,} of the {table.old.size:,} bytes that it had. "
                "If that is meant, end the file with an empty line"
            )
    return outlines, is_meant


def _outline(content: bytes) -> Outline:
    view, ending = memoryview(content), content[-LONGEST_ROW:].rstrip(b"\r\n\0")
    beginnings = [zlib.crc32(view[: 1 << power]) for power in range(FIRST_CHECKED, len(content).bit_length())]
    return Outline(len(content), content.count(b"\n"), beginnings, ending.rpartition(b"\n")[2])


def refuse_if_rows_are_lost(delivery: Delivery, old: list[Feed], new: Feed) -> None:
    """One table, in any format, no longer has matches that it had and that the others still have."""

    def ids_in(*frames: pl.DataFrame) -> set[str]:
        return {match_id for frame in frames for match_id in frame["match_id"].unique()}

    played = ids_in(new.listed_matches.filter(IS_PLAYED))
    lost = {
        part: (ids_in(*(getattr(feed, part) for feed in old)) & played) - ids_in(getattr(new, part))
        for part in PARTS
        if part in delivery
    }
    if "shots" in lost:  # a reader leaves out the shots of a match that it finds fault with
        lost["shots"] -= ids_in(new.findings)
    if "matches" in delivery:
        listed = ids_in(*(feed.listed_matches for feed in old))
        lost["matches"] = (listed & ids_in(new.lineups)) - ids_in(new.listed_matches)
    for role, match_ids in lost.items():
        if len(match_ids) >= FEWEST_LOST:
            raise FeedError(
                f"{' and '.join(map(str, delivery[role]))}: is cut short: it has lost {len(match_ids):,} matches that "
                f"the other tables still have, such as {min(match_ids)}. To withdraw one, take it out of every table"
            )
