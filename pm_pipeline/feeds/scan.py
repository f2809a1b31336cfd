"""Bringing the catalogue up to date with the source folders, reading only what changed."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from pm_pipeline.errors import FeedError, StrayFileError
from pm_pipeline.feeds.catalogue import REFERENCE, Catalogue, DeliveryEntry, FileEntry, Member, write_part
from pm_pipeline.feeds.listing import Listing, list_sources, stamp_of
from pm_pipeline.feeds.provider import Delivery, Labelled
from pm_pipeline.feeds.providers import PROVIDERS
from pm_pipeline.feeds.reading import read_delivery, recognise
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile, opened_zip
from pm_pipeline.home import Home
from pm_pipeline.table import digest
from pm_pipeline.version import code_version

MIXED_HOME = "simulated and real matches never share a home"
BESIDE_FEEDS = ("truth.csv", "competitions.json", "readme.md", "links.csv")


def is_current(catalogue: Catalogue, listing: Listing) -> bool:
    return (catalogue.listing, catalogue.readers) == (listing.fingerprint, code_version("feeds"))


def scan(home: Home, progress: Callable[[str], None] = lambda _: None) -> Catalogue:
    """Call with the home's work lock held. Whatever cannot be read keeps its last good data."""
    before, listing = Catalogue.load(home), list_sources(home)
    if is_current(before, listing) and not before.errors:  # a fault may have been the disk's
        return before
    readers = code_version("feeds")
    files = {
        path: _examine(path, stamp, before.files.get(path), before.readers == readers)
        for path, stamp in listing.stamps.items()
    }
    for folder, cause in listing.unreadable.items():
        lost = {path: entry for path, entry in before.files.items() if Path(path).is_relative_to(folder)}
        nothing = FileEntry("", "", [Member(SourceFile(folder))])
        files |= {path: _failed(entry, f"{folder}: {cause}") for path, entry in (lost or {folder: nothing}).items()}
    members = {member.file: member for entry in files.values() for member in entry.members}
    deliveries = {}
    for provider, name, delivery in _deliveries(list(members.values())):
        key = f"{provider}:{name}"
        sources = sorted((file for found in delivery.values() for file in found), key=str)
        fingerprint = digest(readers, [(str(file), files[file.path].checksum) for file in sources])
        last = before.deliveries.get(key, DeliveryEntry(""))
        if error := next((members[file].error for file in sources if members[file].error), None):
            deliveries[key] = msgspec.structs.replace(last, fingerprint="", error=error)
        elif last.fingerprint == fingerprint and not last.error:
            deliveries[key] = last
        else:
            progress(f"Reading {name}")
            stamps = {file.path: files[file.path].stamp for file in sources}
            deliveries[key] = _read(home, provider, name, delivery, fingerprint, last, stamps)
    opened_zip.cache_clear()
    _keep_one_kind(deliveries, before)
    problems = list(dict.fromkeys(_problems(list(members.values()), deliveries)))
    catalogue = Catalogue(listing.fingerprint, readers, files, deliveries, problems)
    catalogue.save(home)
    return catalogue


def _examine(path: str, stamp: str, last: FileEntry | None, is_same_readers: bool) -> FileEntry:
    if last and last.stamp == stamp and is_same_readers:
        return last
    file = SourceFile(path)
    known = {member.file: member for member in last.members if member.label} if last else {}
    try:
        members = [_label(member, head, known.get(member)) for member, head in file.walk()]
        checksum = ""
        if any(member.label for member in members):
            with file.open() as stream:
                checksum = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    except FeedError as error:
        return _failed(last or FileEntry("", "", [Member(file)]), str(error))
    if known and file not in known and [member.file for member in members] == [file]:
        return _failed(FileEntry("", "", list(known.values())), f"{file}: is no longer a readable archive")
    return FileEntry(stamp, checksum, members)


def _label(file: SourceFile, head: bytes, last: Member | None) -> Member:
    """A file that was part of a feed and has become unreadable is damaged, not withdrawn."""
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
    return FileEntry("", "", [msgspec.structs.replace(member, error=error) for member in entry.members])


def _deliveries(members: list[Member]) -> Iterator[tuple[str, str, Delivery]]:
    labelled: dict[str, Labelled] = defaultdict(list)
    for member in sorted(members, key=lambda member: str(member.file)):
        if member.provider and member.label:
            labelled[member.provider].append((member.file, member.label))
    for provider, files in labelled.items():
        for name, delivery in PROVIDERS[provider].group(files):
            yield provider, name, delivery


def _read(
    home: Home,
    provider: str,
    name: str,
    delivery: Delivery,
    fingerprint: str,
    last: DeliveryEntry,
    stamps: dict[str, str],
) -> DeliveryEntry:
    try:
        feed = read_delivery(provider, name, delivery)
        for path, stamp in stamps.items():
            if not Path(path).exists() or stamp_of(path) != stamp:
                raise FeedError(f"{path}: changed while it was being read, and will be read again")
    except FeedError as error:
        if isinstance(error, StrayFileError) and not last.parts:
            return DeliveryEntry(fingerprint, notes=(f"{error}; it is left out",))
        return msgspec.structs.replace(last, error=str(error), failed_partitions=error.partitions)
    pieces = list(feed.by_partition())
    if feed.odds_rows.height or feed.fifa_rows.height:
        pieces.append((REFERENCE, Feed(odds_rows=feed.odds_rows, fifa_rows=feed.fifa_rows)))
    parts = {key: write_part(home, f"{fingerprint}-{digest(key)}.zip", piece) for key, piece in pieces}
    return DeliveryEntry(fingerprint, parts, bool(feed.listed_matches["is_simulated"].any()), feed.notes)


def _keep_one_kind(deliveries: dict[str, DeliveryEntry], before: Catalogue) -> None:
    """Refuse the newcomers if a home would hold both simulated and real matches."""
    with_matches = {key: entry for key, entry in deliveries.items() if set(entry.parts) - {REFERENCE}}
    if len({entry.is_simulated for entry in with_matches.values()}) < 2:
        return
    was_simulated = any(entry.is_simulated for entry in before.deliveries.values())
    for key, entry in with_matches.items():
        if entry.is_simulated != was_simulated:
            kind = "simulated" if entry.is_simulated else "real"
            error = f"{key.partition(':')[2]}: holds {kind} matches, and {MIXED_HOME}: use another --home"
            deliveries[key] = DeliveryEntry("", error=error)


def _problems(members: list[Member], deliveries: dict[str, DeliveryEntry]) -> Iterator[tuple[str, str | None, str]]:
    for entry in deliveries.values():
        if entry.error:
            yield from (("stale", None if key == REFERENCE else key, entry.error) for key in entry.parts)
            never_read = [key for key in entry.failed_partitions if key not in entry.parts]
            yield from (("failed", key, entry.error) for key in never_read)
            if not never_read and not entry.parts:
                yield "failed", None, entry.error
        else:
            yield from (("note", None, note) for note in entry.notes)
    reported = {entry.error for entry in deliveries.values()}
    for member in members:
        if member.error and member.error not in reported:
            yield "failed", None, member.error
        elif not member.error and not member.label and member.file.location.name.lower() not in BESIDE_FEEDS:
            yield "unrecognised", None, f"{member.file}: not a feed that we know"
