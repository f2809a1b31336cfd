"""What the last scan found: each file, what was read from it, and what is wrong."""

import io
import zipfile
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import msgspec
import polars as pl
from msgspec import Struct

from pm_pipeline.feeds.provider import Label
from pm_pipeline.feeds.schema import FILE_COLUMNS, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.files import replacing
from pm_pipeline.home import Home
from pm_pipeline.table import TEXT, Table, digest

REFERENCE = "reference"  # the part of a delivery that belongs to no league-season: odds and FIFA rows

PROBLEMS = Table(
    "source_problems",
    "One row per thing to know about the source files",
    {
        "level": (TEXT, "failed: never read; stale: its last good data is in use; unrecognised; or note"),
        "partition": (TEXT, "The league and season affected, if known"),
        "message": (TEXT, "The file, the place and the cause"),
    },
)


class Member(Struct):
    file: SourceFile
    provider: str | None = None
    label: Label | None = None
    error: str | None = None


class FileEntry(Struct):
    stamp: str
    checksum: str
    members: list[Member]


class Part(Struct):
    file_name: str
    digest: str


class DeliveryEntry(Struct):
    fingerprint: str
    parts: dict[str, Part] = {}  # by partition; after an error, those of the last good reading
    is_simulated: bool = False
    notes: tuple[str, ...] = ()
    error: str | None = None
    failed_partitions: tuple[str, ...] = ()


class Catalogue(Struct, dict=True):
    listing: str = ""
    readers: str = ""
    files: dict[str, FileEntry] = {}
    deliveries: dict[str, DeliveryEntry] = {}
    problems: list[tuple[str, str | None, str]] = []

    @classmethod
    def load(cls, home: Home) -> "Catalogue":
        path = home.store / "catalogue.json"
        return msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else cls()

    def save(self, home: Home) -> None:
        with replacing(home.store / "catalogue.json") as draft:
            draft.write_bytes(msgspec.json.encode(self))
        in_use = {part.file_name for entry in self.deliveries.values() for part in entry.parts.values()}
        for path in parsed_folder(home).glob("*"):
            if path.name not in in_use:
                path.unlink()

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

    def fingerprint(self, partition: str) -> str:
        """Of the content alone, so that a second copy or a new file name changes nothing."""
        return digest(sorted({part.digest for part in self.parts.get(partition, [])}))

    def read_parts(self, home: Home, partition: str) -> list[Feed]:
        return [_read_part(parsed_folder(home) / part.file_name) for part in self.parts.get(partition, [])]


def parsed_folder(home: Home) -> Path:
    return home.store / "parsed"


def write_part(home: Home, file_name: str, feed: Feed) -> Part:
    """Arrow files in a zip: a feed with a file for each match makes thousands, too many for a database each."""
    frames = {name: frame for name, frame in feed.frames().items() if frame.height}
    with replacing(parsed_folder(home) / file_name) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, frame in frames.items():
            archive.writestr(name, frame.write_ipc(None, compression="zstd").getvalue())
    return Part(file_name, digest(*(frame.select(pl.exclude(FILE_COLUMNS)) for frame in frames.values())))


def _read_part(path: Path) -> Feed:
    with zipfile.ZipFile(path) as archive:
        return Feed.of({name: pl.read_ipc(io.BytesIO(archive.read(name))) for name in archive.namelist()})
