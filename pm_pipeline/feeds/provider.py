"""What a provider module supplies, and the ways in which its files belong together."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile


@dataclass(frozen=True)
class Label:
    """What a provider says that a file is."""

    role: str
    key: str = ""  # files with the same key belong together, such as those of one match


Labelled = list[tuple[SourceFile, Label]]
Delivery = dict[str, list[SourceFile]]  # the files that are read together, by role
Deliveries = Iterator[tuple[str, Delivery]]  # each under a name that outlasts changes to its files


@dataclass(frozen=True)
class Provider:
    name: str
    recognise: Callable[[SourceFile, str], Label | None]  # from the file's first few thousand characters
    group: Callable[[Labelled], Deliveries]
    read: Callable[..., Feed]  # from a delivery, and then its own section of the settings if it has one


def group_by_key(files: Labelled) -> Deliveries:
    groups: dict[str, Delivery] = defaultdict(dict)
    for file, label in files:
        groups[label.key].setdefault(label.role, []).append(file)
    return iter(groups.items())


def group_around(main_role: str) -> Callable[[Labelled], Deliveries]:
    """Each file of `main_role`, with the nearest file of each other role that has its key.

    Two copies of a match thus make two deliveries, which are compared later. A key with no main file
    makes a delivery too, so that its matches show as waiting.
    """

    def group(files: Labelled) -> Deliveries:
        for key, keyed in group_by_key(files):
            for main in keyed.get(main_role, []):
                others = {role: [nearest(found, main)] for role, found in keyed.items()}
                yield str(main), others | {main_role: [main]}
            if main_role not in keyed:
                yield key, keyed

    return group


def group_under_season(files: Labelled) -> Deliveries:
    """For feeds with an `events` file for each match, and a `season` file whose key lists its matches' keys."""
    of_matches = [(file, label) for file, label in files if label.role != "season"]
    for file, label in files:
        if label.role == "season":
            yield str(file), {"season": [file]}
            of_matches += [(file, Label("season", key)) for key in label.key.split()]
    yield from ((name, each) for name, each in group_around("events")(of_matches) if "events" in each)


def nearest(candidates: list[SourceFile], to: SourceFile) -> SourceFile:
    """The candidate that shares most of its path with `to`, and its format if there is a choice."""

    def closeness(file: SourceFile) -> tuple[int, bool]:
        pairs = zip(file.location.parent.parts, to.location.parent.parts, strict=False)
        shared = [ours == theirs for ours, theirs in pairs]
        return [*shared, False].index(False), file.location.suffix == to.location.suffix

    return max(candidates, key=closeness)
