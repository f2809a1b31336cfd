"""Source files, which may lie inside zip or gzip archives. Nothing is ever unpacked to disk."""

import gzip
import hashlib
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, cast

import rs_chardet
import webencodings

from pm_pipeline.errors import BadValueError, FeedError
from pm_pipeline.paths import on_disk

MAX_FILE_BYTES = 1 << 30
MAX_UNPACKED_BYTES = 32 << 30
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 200_000
HEAD_BYTES = 16_384

ZIP_MAGIC, GZIP_MAGIC = b"PK\x03\x04", b"\x1f\x8b"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
IGNORED_SUFFIXES = (".part", ".partial", ".filepart", ".tmp", ".crdownload", ".download", "~", ".log")
SYSTEM_FILES = ("thumbs.db", "desktop.ini", "system volume information", "$recycle.bin", "lost+found")
READ_ERRORS = (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class SourceFile:
    path: str
    members: tuple[str, ...] = ()  # the way down through archives; an empty name is a gzip's content

    @property
    def location(self) -> PurePosixPath:
        """Where the file would be if each archive were a folder."""
        inside = "/".join([Path(self.path).as_posix(), *filter(None, self.members)])
        return PurePosixPath(inside.removesuffix(".gz"))

    @property
    def number(self) -> str:
        """The longest in its name, which for some feeds is all that says which match it is."""
        return max(re.findall(r"\d+", self.location.stem), key=len, default="")

    def __str__(self) -> str:
        return "/".join([self.path, *filter(None, self.members)])

    def error(self, cause: str) -> FeedError:
        return FeedError(f"{self}: {cause}")

    def bad_value(self, cause: str) -> BadValueError:
        return BadValueError(str(self), cause)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                if not self.members:
                    yield stack.enter_context(on_disk(self.path).open("rb"))
                elif name := self.members[-1]:
                    yield stack.enter_context(opened_zip(self._parent, stamp_of(self.path)).open(name))
                else:
                    yield stack.enter_context(_gunzipped(stack.enter_context(self._parent.open())))
        except READ_ERRORS as error:
            raise self.error(f"cannot be read, and may be damaged or cut short ({error})") from None

    def read(self) -> bytes:
        if not self.members and on_disk(self.path).is_file():
            self._check_size(on_disk(self.path).stat().st_size)
        with self.open() as stream:
            return self._read_whole(stream)

    def checksum(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def walk(self) -> Iterator[tuple["SourceFile", bytes]]:
        """This file, or each file in it if it is an archive, with its first bytes."""
        budget = _Budget(self)
        with self.open() as stream:
            yield from self._walk(stream, budget)

    def _walk(self, stream: IO[bytes], budget: "_Budget") -> Iterator[tuple["SourceFile", bytes]]:
        head = stream.read(HEAD_BYTES)
        is_zip = head.startswith(ZIP_MAGIC) and self.location.suffix.lower() not in WORKBOOK_SUFFIXES
        if not is_zip and not head.startswith(GZIP_MAGIC):
            yield self, head
            return
        if len(self.members) >= MAX_ARCHIVE_DEPTH:
            raise self.error(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        stream.seek(0)
        if not is_zip:
            yield from SourceFile(self.path, (*self.members, ""))._walk(_gunzipped(stream), budget)
            return
        archive = opened_zip(self, stamp_of(self.path))
        budget.spend(archive)
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            if not entry.is_dir() and not any(map(is_ignored, entry.filename.split("/"))):
                member = SourceFile(self.path, (*self.members, entry.filename))
                member._check_size(entry.file_size)
                yield from member._walk(archive.open(entry), budget)

    @property
    def _parent(self) -> "SourceFile":
        return SourceFile(self.path, self.members[:-1])

    def _read_whole(self, stream: IO[bytes]) -> bytes:
        content = io.BytesIO()
        while chunk := stream.read(1 << 22):
            content.write(chunk)
            self._check_size(content.tell())
        return content.getvalue()

    def _check_size(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise self.error(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one file")


@lru_cache(maxsize=MAX_ARCHIVE_DEPTH)
def opened_zip(file: SourceFile, stamp: str) -> zipfile.ZipFile:
    """Kept open, or its directory would be read again for each of its files."""
    # A zip is read by seeking, which a compressed stream can only do by starting again.
    return zipfile.ZipFile(io.BytesIO(file.read()) if file.members else on_disk(file.path))


def _gunzipped(stream: IO[bytes]) -> IO[bytes]:
    return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))


class _Budget:
    """What one file on disk may unpack to, over all the archives in it."""

    def __init__(self, file: SourceFile) -> None:
        self.file, self.size, self.members = file, 0, 0

    def spend(self, archive: zipfile.ZipFile) -> None:
        self.size += sum(entry.file_size for entry in archive.infolist())
        self.members += len(archive.infolist())
        if self.size > MAX_UNPACKED_BYTES:
            raise self.file.error(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
        if self.members > MAX_ARCHIVE_MEMBERS:
            raise self.file.error(f"holds more than the limit of {MAX_ARCHIVE_MEMBERS:,} files")


def stamp_of(path: str) -> str:
    """It changes whenever the file does, but see `inventory.changed_unseen`."""
    status = on_disk(path).stat()
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def is_ignored(name: str) -> bool:
    """Hidden files, editors' lock files, logs and downloads in progress."""
    is_hidden = name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")
    return is_hidden or name.lower() in SYSTEM_FILES or name.lower().endswith(IGNORED_SUFFIXES)


def decode(content: bytes, errors: str = "strict") -> str:
    """As a browser does, by the byte-order mark or Firefox's detector. docs/own-data.md has the trial."""
    return webencodings.decode(content, rs_chardet.detect_rs_enc_name(content), errors)[0]
