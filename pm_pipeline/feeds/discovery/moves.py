"""Following files that were renamed or moved, so that their last good data goes with them."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace as replace_fields
from pathlib import Path

from msgspec.structs import replace

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.discovery.catalogue import Catalogue, Member
from pm_pipeline.feeds.discovery.listing import Listing
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.paths import is_inside, on_disk

Move = tuple[str, str]  # a file or folder's old and new path


def follow_moves(before: Catalogue, listing: Listing) -> Catalogue:
    """With what it knew under old paths known under the new ones too."""
    gone = {path: entry for path, entry in before.files.items() if path not in listing.stamps and entry.is_feed}
    if not gone:
        return before
    files, deliveries = dict(before.files), dict(before.deliveries)
    arrived: set[str] = set()
    for move in [*_by_content(before, list(gone), listing), *_by_settings(before, listing)]:
        moved = [path for path in gone if is_inside(path, move[0])]
        for path in moved:
            entry = gone.pop(path)
            members = [_moved_member(member, move) for member in entry.members]
            if _moved(path, move) in listing.stamps:
                arrived.add(path)
            files.setdefault(_moved(path, move), replace(entry, stamp="", members=members))
        for key, delivery in before.deliveries.items() if moved else ():
            provider, _, name = key.partition(":")
            deliveries.setdefault(f"{provider}:{_moved(name, move)}", delivery)
    vacated = list(before.vacated)
    for source in listing.sources[1:]:
        held = {path for path, entry in before.files.items() if entry.is_feed and is_inside(path, source)}
        if held and held <= arrived:  # or its old data would compete with every correction
            vacated.append(source)
            files = {path: entry for path, entry in files.items() if path not in held}
    return replace(before, files=files, deliveries=deliveries, vacated=vacated)


def _by_content(before: Catalogue, gone: list[str], listing: Listing) -> list[Move]:
    """A new file with the bytes of one that has gone. Its neighbours may have changed on the way, and follow it."""
    by_size = defaultdict(list)
    for path in gone:
        by_size[before.files[path].size].append(path)
    votes: Counter[Move] = Counter()
    for new in sorted(listing.stamps.keys() - before.files.keys()):
        with suppress(OSError, FeedError):
            if candidates := by_size.get(on_disk(new).stat().st_size):
                checksum = SourceFile(new).checksum()
                votes.update(_differing(old, new) for old in candidates if before.files[old].checksum == checksum)
    return [move for move, _ in votes.most_common()]


def _differing(old: str, new: str) -> Move:
    """The two paths without the end that they share."""
    a, b = Path(old), Path(new)
    while a.name and a.name == b.name:
        a, b = a.parent, b.parent
    return str(a), str(b)


def _by_settings(before: Catalogue, listing: Listing) -> Iterator[Move]:
    """A source that takes the place of another: it has its name, or is the only new one and cannot be looked into."""
    dropped = [source for source in before.sources if source not in listing.sources]
    added = [source for source in listing.sources if source not in before.sources]
    for new in added:
        is_unseen = new in listing.unreadable and len(added) == len(dropped) == 1
        yield from ((old, new) for old in dropped if is_unseen or Path(old).name == Path(new).name)


def _moved(path: str, move: Move) -> str:
    for old, new in (move, [each.replace(os.sep, "/") for each in move]):  # a feed's keys have slashes on Windows too
        if is_inside(path, old):
            return new + path[len(old) :]
    return path


def _moved_member(member: Member, move: Move) -> Member:
    label = member.label and replace_fields(member.label, key=_moved(member.label.key, move))
    return replace(member, file=SourceFile(_moved(member.file.path, move), member.file.members), label=label)
