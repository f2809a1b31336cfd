"""Writing a file so that readers see the old one or the new one, never a part."""

import os
import stat
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ABANDONED_AFTER_SECONDS = 3600
PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0)  # on Windows, a reader or a virus scanner holds a file for a moment


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A hidden path beside `path`, at which nothing is left afterwards."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield draft
    finally:
        discard(draft)
        discard(draft.with_name(draft.name + ".wal"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` if the block succeeds."""
    with drafting(path) as draft:
        yield draft
        put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    with draft.open("r+b") as written:  # Windows flushes only what is open for writing
        os.fsync(written.fileno())
    for pause in PAUSES_SECONDS:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def set_writable(path: Path, is_writable: bool) -> None:
    with suppress(FileNotFoundError, PermissionError):  # in a shared home, only its owner may
        mode = path.stat().st_mode
        path.chmod(mode | stat.S_IWUSR if is_writable else mode & 0o444)


def discard(path: Path) -> None:
    """Windows deletes no file that is open, so such a one is left for next time."""
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()


def remove_drafts(folder: Path, name: str = "*") -> None:
    """Clear what killed processes left. A recent draft may be another process's, still being written."""
    for draft in folder.glob(f".{name}.*.part*"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                discard(draft)
