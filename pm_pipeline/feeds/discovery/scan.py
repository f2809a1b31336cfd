"""Bringing the catalogue up to date with the source folders, reading only what changed."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec

from pm_pipeline.errors import DamagedStoreError, FeedError, StrayFileError
from pm_pipeline.feeds.discovery.catalogue import (
    REFERENCE,
    Catalogue,
    DeliveryEntry,
    FileEntry,
    Member,
    read_part,
    whole_parts,
    write_part,
)
from pm_pipeline.feeds.discovery.inventory import changed_unseen, take_inventory
from pm_pipeline.feeds.discovery.listing import Listing, list_sources
from pm_pipeline.feeds.discovery.migration import open_catalogue
from pm_pipeline.feeds.discovery.moves import follow_moves
from pm_pipeline.feeds.discovery.reading import read_delivery
from pm_pipeline.feeds.discovery.truncation import outline_uncut, refuse_if_rows_are_lost
from pm_pipeline.feeds.provider import Delivery, Labelled
from pm_pipeline.feeds.providers import PROVIDERS
from pm_pipeline.feeds.schema import REFERENCE_TABLES, Feed
from pm_pipeline.feeds.source import opened_zip, stamp_of
from pm_pipeline.home import Home
from pm_pipeline.parallel import in_threads
from pm_pipeline.paths import on_disk
from pm_pipeline.processes import in_a_process
from pm_pipeline.settings import Section
from pm_pipeline.table import digest
from pm_pipeline.version import code_version

MIXED_HOME = "simulated and real matches never share a home"
BESIDE_FEEDS = ("truth.csv", "competitions.json", "readme.md", "links.csv")


def is_current(home: Home, catalogue: Catalogue, listing: Listing) -> bool:
    is_same = (catalogue.listing, catalogue.readers) == (listing.fingerprint, code_version(__name__))
    return is_same and all(whole_parts(home, entry) == entry.parts for entry in catalogue.deliveries.values())


def needs_scan(home: Home) -> bool:
    """More thorough than `is_current`, and slower. A file that failed is tried again: the fault may be the disk's."""
    catalogue = open_catalogue(home)
    return bool(
        catalogue.errors or not is_current(home, catalogue, list_sources(home)) or changed_unseen(home, catalogue)
    )


def scan(home: Home, progress: Callable[[str], None] = lambda _: None) -> Catalogue:
    """Call with the home's work lock held. Whatever cannot be read keeps its last good data."""
    listing, readers = list_sources(home), code_version(__name__)
    before = open_catalogue(home)
    before.prune(home)  # what this scan replaces stays for now, as a load may be reading it
    unseen = changed_unseen(home, before)
    before = follow_moves(before, listing)
    vacated = [source for source in before.vacated if source in listing.unreadable]
    present = replace(
        listing, unreadable={path: why for path, why in listing.unreadable.items() if path not in vacated}
    )
    stamps = {path: entry.stamp for path, entry in before.files.items() if before.readers == readers}
    changed = unseen.union(path for path, stamp in listing.stamps.items() if stamps.get(path) != stamp)
    try:
        files = take_inventory(present, before.files, changed)
        deliveries = _read_changes(home, files, before, listing.choices, progress)
    finally:
        opened_zip.cache_clear()  # or Windows would not let the user move it
    _keep_one_kind(deliveries, before)
    problems = list(
        dict.fromkeys(_problems([member for each in files.values() for member in each.members], deliveries))
    )
    problems += [("note", None, f"{source}: has moved, and can be taken out of `sources`") for source in vacated]
    catalogue = Catalogue(
        listing.fingerprint, readers, files, deliveries, problems, listing.sources, before.format, vacated
    )
    catalogue.save(home)
    return catalogue


def _read_changes(
    home: Home,
    files: dict[str, FileEntry],
    before: Catalogue,
    choices: dict[str, Section],
    progress: Callable[[str], None],
) -> dict[str, DeliveryEntry]:
    members = {member.file: member for entry in files.values() for member in entry.members}
    entries, to_read = {}, {}
    for provider, name, delivery in _deliveries(list(members.values())):
        key = f"{provider}:{name}"
        sources = sorted((file for found in delivery.values() for file in found), key=str)
        checksums = [(str(file), files[file.path].checksum) for file in sources]
        fingerprint = digest(code_version(__name__), checksums, choices.get(provider))
        last = before.deliveries.get(key, DeliveryEntry(""))
        if (parts := whole_parts(home, last)) != last.parts:
            last = msgspec.structs.replace(last, fingerprint="", parts=parts)
        if error := next((members[file].error for file in sources if members[file].error), None):
            last = msgspec.structs.replace(last, fingerprint="", error=error)
        elif last.fingerprint != fingerprint or last.error:
            stamps = {file.path: files[file.path].stamp for file in sources}
            reader = partial(read_delivery, provider, name, delivery, choices.get(provider))
            to_read[key] = partial(_read, home, reader, delivery, fingerprint, last, stamps)
        entries[key] = last

    def read(key: str) -> DeliveryEntry:
        progress(f"Reading {key.partition(':')[2]}")
        return in_a_process(to_read[key])

    return entries | dict(zip(to_read, in_threads(read, to_read), strict=True))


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
    read: Callable[[], Feed],
    delivery: Delivery,
    fingerprint: str,
    last: DeliveryEntry,
    stamps: dict[str, str],
) -> DeliveryEntry:
    try:
        outlines, is_shortened_on_purpose = outline_uncut(delivery, last.outlines)
        feed = read()
        if not is_shortened_on_purpose:
            with suppress(DamagedStoreError):
                refuse_if_rows_are_lost(
                    delivery, [Feed.of(read_part(home, part)) for part in last.parts.values()], feed
                )
        for path, stamp in stamps.items():
            if not on_disk(path).exists() or stamp_of(path) != stamp:
                raise FeedError(f"{path}: changed while it was being read, and will be read again")
    except FeedError as error:
        if isinstance(error, StrayFileError) and not last.parts:
            return DeliveryEntry(fingerprint, notes=(f"{error}; it is left out",))
        return msgspec.structs.replace(last, error=str(error), failed_partitions=error.partitions)
    pieces = list(feed.by_partition())
    reference = {table.name: getattr(feed, table.name) for table in REFERENCE_TABLES}
    if any(frame.height for frame in reference.values()):
        pieces.append((REFERENCE, Feed.of(reference)))
    parts = {key: write_part(home, digest(fingerprint, key), piece) for key, piece in pieces}
    return DeliveryEntry(
        fingerprint, parts, bool(feed.listed_matches["is_simulated"].any()), feed.notes, outlines=outlines
    )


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
