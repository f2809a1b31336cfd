"""What the last scan found: each file, what was read from it, and what is wrong."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
import polars as pl
from msgspec import Struct

from pm_pipeline.errors import DamagedStoreError
from pm_pipeline.feeds.provider import Label
from pm_pipeline.feeds.schema import FILE_COLUMNS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.files import discard, replacing
from pm_pipeline.home import FORMAT_VERSION, Home
from pm_pipeline.sealed import SPARE, is_whole, keep_twice, seal, spare_of
from pm_pipeline.table import TEXT, Frames, Table, digest

REFERENCE = "reference"  # the part of a delivery that belongs to no league-season, such as odds

PROBLEMS = Table(
    "source_problems",
    "One row per thing to know about the source files",
    {
        "level": (TEXT, "failed: never read; stale: its last good data is in use; unrecognised; or note"),
        "partition": (TEXT, "The league and season affected, if known"),
        "message": (TEXT, "The file, the place and the cause"),
    },
)


SOURCE_FILES = Table(
    "source_files",
    "One row per file on disk that was read",
    {"path": (TEXT, "Where it was"), "sha256": (TEXT, "Its checksum; NULL if it had become unreadable")},
)


class Member(Struct):
    file: SourceFile
    provider: str | None = None
    label: Label | None = None
    error: str | None = None


class FileEntry(Struct):
    stamp: str  # empty if it must be looked at again
    checksum: str
    members: list[Member]
    size: int = 0

    @property
    def is_feed(self) -> bool:
        return any(member.label for member in self.members)


class Part(Struct):
    file_name: str
    digest: str


class Outline(Struct):
    """Enough of a text table to know it again if it loses its end."""

    size: int
    line_ends: int
    beginnings: list[int]  # checksums of its first 64, 128, 256, ... bytes
    last_row: bytes


class DeliveryEntry(Struct):
    fingerprint: str
    parts: dict[str, Part] = {}  # by partition; after an error, those of the last good reading
    is_simulated: bool = False
    notes: tuple[str, ...] = ()
    error: str | None = None
    failed_partitions: tuple[str, ...] = ()
    outlines: dict[str, Outline] = {}  # by file name, as of the last good reading


class Catalogue(Struct, dict=True):
    listing: str = ""
    readers: str = ""
    files: dict[str, FileEntry] = {}
    deliveries: dict[str, DeliveryEntry] = {}
    problems: list[tuple[str, str | None, str]] = []
    sources: list[str] = []
    format: int = 1
    vacated: list[str] = []  # the sources whose files have all moved to another

    @classmethod
    def load(cls, home: Home) -> "Catalogue":
        for path in _copies(home):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                return msgspec.json.decode(path.read_bytes(), type=cls)
        return cls(format=int(FORMAT_VERSION))

    def save(self, home: Home) -> None:
        """Last good data cannot be read again, so it is kept twice, as is this account of it."""
        self._keep_stale_parts_twice(home)
        for path in _copies(home):
            with replacing(path) as draft:
                draft.write_bytes(msgspec.json.encode(self))

    def prune(self, home: Home) -> None:
        """Drop what was read from earlier versions of the files, and whatever is damaged."""
        in_use = {
            part.file_name + suffix
            for entry in self.deliveries.values()
            for part in whole_parts(home, entry).values()
            for suffix in (("", SPARE) if entry.error else ("",))
        }
        for path in parsed_folder(home).glob("*"):
            if path.name not in in_use:
                discard(path)

    def mend(self, home: Home) -> None:
        """Restore whatever is kept twice and has lost one copy."""
        self._keep_stale_parts_twice(home)
        if len({path.read_bytes() if path.exists() else None for path in _copies(home)}) > 1:
            self.save(home)

    def _keep_stale_parts_twice(self, home: Home) -> None:
        for entry in self.deliveries.values():
            for part in entry.parts.values() if entry.error else ():
                keep_twice(parsed_folder(home) / part.file_name)

    @cached_property
    def parts(self) -> dict[str, list[Part]]:
        by_partition = defaultdict(list)
        for _, entry in sorted(self.deliveries.items()):
            for partition, part in entry.parts.items():
                by_partition[partition].append(part)
        return dict(sorted(by_partition.items()))

    @property
    def partitions(self) -> list[str]:
        return [partition for partition in self.parts if partition != REFERENCE]

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(message for level, _, message in self.problems if level in ("failed", "stale")))

    @cached_property
    def states(self) -> dict[str, str]:
        """ok, stale or failed, for every league-season that was read or that a faulty file names."""
        faults = {key: level for level, key, _ in self.problems if key}
        return {
            key: "failed" if key not in self.parts else faults.get(key, "ok")
            for key in sorted({*self.partitions, *faults})
        }

    def problem_rows(self) -> pl.DataFrame:
        return pl.DataFrame(self.problems, schema=PROBLEMS.schema, orient="row")

    def file_rows(self) -> pl.DataFrame:
        return SOURCE_FILES.from_rows(
            {"path": path, "sha256": entry.checksum if entry.stamp else None}
            for path, entry in sorted(self.files.items())
            if entry.is_feed
        )

    def of_provider(self, provider: str) -> "Catalogue":
        return Catalogue(
            deliveries={key: each for key, each in self.deliveries.items() if key.startswith(f"{provider}:")}
        )

    def fingerprint(self, partition: str) -> str:
        """Of the content alone, so that a second copy or a new file name changes nothing."""
        return digest(sorted({part.digest for part in self.parts.get(partition, [])}))

    def read_parts(self, home: Home, partition: str, tables: Sequence[Table] = ()) -> list[Feed]:
        """With these tables, or all."""
        return [Feed.of(read_part(home, part, tables)) for part in self.parts.get(partition, [])]


def parsed_folder(home: Home) -> Path:
    return home.store / "parsed"


def write_part(home: Home, name: str, feed: Feed) -> Part:
    """Arrow files in a zip: a feed with a file for each match makes thousands, too many for a database each."""
    frames = {name: frame for name, frame in feed.frames().items() if frame.height}

    def write(draft: Path) -> None:
        with zipfile.ZipFile(draft, "w") as archive:
            for table, frame in frames.items():
                archive.writestr(table, frame.write_ipc(None, compression="zstd").getvalue())

    path = seal(parsed_folder(home) / f"{name}.zip", write)
    return Part(path.name, digest(*(frame.select(pl.exclude(FILE_COLUMNS)) for frame in frames.values())))


def read_part(home: Home, part: Part, tables: Sequence[Table] = ()) -> Frames:
    try:
        with zipfile.ZipFile(parsed_folder(home) / part.file_name) as archive:
            names = [name for name in archive.namelist() if not tables or name in (table.name for table in tables)]
            return {name: pl.read_ipc(io.BytesIO(archive.read(name))) for name in names}
    except (FileNotFoundError, zipfile.BadZipFile):
        discard(parsed_folder(home) / part.file_name)  # so that the next scan knows, whatever its size
        raise DamagedStoreError(
            f"{home.store} has a damaged file, which the next scan or `plusminus run` makes again."
        ) from None


def whole_parts(home: Home, entry: DeliveryEntry) -> dict[str, Part]:
    return {key: part for key, part in entry.parts.items() if is_whole(parsed_folder(home) / part.file_name)}


def _copies(home: Home) -> tuple[Path, Path]:
    path = home.store / "catalogue.json"
    return path, spare_of(path)
