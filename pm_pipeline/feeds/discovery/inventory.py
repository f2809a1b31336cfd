"""What each source file is. One that was part of a feed and cannot be read now is damaged, not withdrawn."""

import os
from contextlib import suppress

import msgspec

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.discovery.catalogue import Catalogue, FileEntry, Member
from pm_pipeline.feeds.discovery.listing import Listing
from pm_pipeline.feeds.discovery.reading import recognise
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.home import Home
from pm_pipeline.paths import is_inside, on_disk

EMPTIED = "is empty, but held data when it was last read"
IF_MEANT = "If that is meant, take it out of `sources` in plusminus.toml"


def take_inventory(listing: Listing, known: dict[str, FileEntry], to_examine: set[str]) -> dict[str, FileEntry]:
    files = {
        path: _examine(path, stamp, known.get(path)) if path in to_examine else known[path]
        for path, stamp in listing.stamps.items()
    }

    def holds_feeds(source: str, entries: dict[str, FileEntry]) -> bool:
        return any(entry.is_feed and is_inside(path, source) for path, entry in entries.items())

    _landing, *others = listing.sources
    emptied = [source for source in others if holds_feeds(source, known) and not holds_feeds(source, files)]
    causes = dict.fromkeys(emptied, EMPTIED) | listing.unreadable
    causes |= {source: f"{causes[source]}. {IF_MEANT}" for source in others if source in causes}
    for folder in sorted(causes, key=lambda folder: folder in listing.unreadable):
        lost = {path: entry for path, entry in known.items() if is_inside(path, folder)}
        nothing = FileEntry("", "", [Member(SourceFile(folder))])
        files |= {
            path: _failed(entry, f"{folder}: {causes[folder]}") for path, entry in (lost or {folder: nothing}).items()
        }
    return files


def changed_unseen(home: Home, catalogue: Catalogue) -> set[str]:
    """Where `st_ctime` is when a file was created, as on Windows, it can be rewritten and keep its stamp."""
    with suppress(PermissionError):
        os.utime(home.create().format_file)
    if (status := home.format_file.stat()).st_ctime_ns >= status.st_mtime_ns:
        return set()

    def is_changed(path: str, entry: FileEntry) -> bool:
        try:
            return SourceFile(path).checksum() != entry.checksum
        except FeedError:
            return True

    return {path for path, entry in catalogue.files.items() if entry.is_feed and is_changed(path, entry)}


def _examine(path: str, stamp: str, last: FileEntry | None) -> FileEntry:
    file = SourceFile(path)
    known = {member.file: member for member in last.members if member.label} if last else {}
    try:
        entry = FileEntry(stamp, "", [_label(member, head, known.get(member)) for member, head in file.walk()])
    except FeedError as error:
        entry = _failed(last or FileEntry("", "", [Member(file)]), str(error))
    else:
        if known and file not in known and [member.file for member in entry.members] == [file]:
            entry = _failed(FileEntry("", "", list(known.values())), f"{file}: is no longer a readable archive")
    try:
        if entry.is_feed:
            entry.checksum, entry.size = file.checksum(), on_disk(path).stat().st_size
    except (FeedError, OSError) as error:
        return _failed(entry, str(error))
    return entry


def _label(file: SourceFile, head: bytes, last: Member | None) -> Member:
    try:
        if found := recognise(file, head):
            return Member(file, *found)
        if last:
            raise file.error(f"is no longer recognisable as {last.provider} data")
        if file.location.suffix.lower() == ".zip":
            raise file.error("is not a readable archive")
    except FeedError as error:
        return msgspec.structs.replace(last or Member(file), error=str(error))
    return Member(file)


def _failed(entry: FileEntry, error: str) -> FileEntry:
    members = [msgspec.structs.replace(member, error=error) for member in entry.members]
    return msgspec.structs.replace(entry, stamp="", members=members)
