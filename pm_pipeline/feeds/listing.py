"""Which files the source folders hold, without opening any."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pm_pipeline.feeds.source import is_ignored
from pm_pipeline.home import Home
from pm_pipeline.table import digest

MAX_FOLDER_DEPTH = 32


@dataclass(frozen=True)
class Listing:
    stamps: dict[str, str]  # by path; a stamp changes whenever its file does
    unreadable: dict[str, str]  # folders or files, with the cause
    last_change: float

    @property
    def fingerprint(self) -> str:
        return digest(sorted(self.stamps.items()), sorted(self.unreadable))

    def quiet_seconds(self) -> float:
        return time.time() - self.last_change


def stamp_of(path: str) -> str:
    status = Path(path).stat()
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def list_sources(home: Home) -> Listing:
    stamps, unreadable, changes = {}, {}, [0.0]
    visited: set[Path] = set()

    def visit(paths: Iterable[Path], depth: int) -> None:
        for path in paths:
            try:
                real = path.resolve(strict=True)
                if real in visited:
                    continue
                visited.add(real)
                changes.append(path.stat().st_ctime)  # a copy can carry an old modification time
                if path.is_file():
                    stamps[str(path)] = stamp_of(str(path))
                elif depth > MAX_FOLDER_DEPTH:
                    unreadable[str(path)] = f"folders are nested more than {MAX_FOLDER_DEPTH} deep"
                elif path.is_dir() and not (path / "format-version").exists():  # a home's files are no source
                    visit((child for child in sorted(path.iterdir()) if not is_ignored(child.name)), depth + 1)
            except (OSError, RuntimeError) as error:
                cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
                unreadable[str(path)] = f"is missing or cannot be read ({cause})"

    visit(home.sources(), 0)
    return Listing(stamps, unreadable, max(changes))
