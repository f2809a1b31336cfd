"""Which files the source folders hold, without opening any."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pm_pipeline.feeds.source import is_ignored, stamp_of
from pm_pipeline.home import Home
from pm_pipeline.paths import as_text
from pm_pipeline.table import digest

if TYPE_CHECKING:
    from pm_pipeline.settings import Section

MAX_FOLDER_DEPTH = 32


@dataclass(frozen=True)
class Listing:
    sources: list[str]  # the first is `landing/`
    stamps: dict[str, str]  # by path; a stamp changes whenever its file does
    unreadable: dict[str, str]  # folders or files, with the cause
    last_change: float
    choices: dict[str, "Section"]  # by provider: what the settings say to read of its files

    @property
    def fingerprint(self) -> str:
        return digest(self.sources, sorted(self.stamps.items()), sorted(self.unreadable), self.choices)

    def quiet_seconds(self) -> float:
        return time.time() - self.last_change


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
                # A copy can carry an old modification time, and on Windows writing leaves `st_ctime` as it was.
                status = path.stat()
                changes.extend([status.st_ctime, status.st_mtime * (status.st_mtime < time.time() + 1)])
                if path.is_file():
                    stamps[as_text(path)] = stamp_of(as_text(path))
                elif depth > MAX_FOLDER_DEPTH:
                    unreadable[as_text(path)] = f"folders are nested more than {MAX_FOLDER_DEPTH} deep"
                elif path.is_dir() and not (path / "format-version").exists():  # a home's files are no source
                    visit((child for child in sorted(path.iterdir()) if not is_ignored(child.name)), depth + 1)
            except (OSError, RuntimeError) as error:
                cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
                unreadable[as_text(path)] = f"is missing or cannot be read ({cause})"

    landing, *others = home.sources()
    visit([landing] * os.path.lexists(landing) + others, 0)
    return Listing(list(map(as_text, [landing, *others])), stamps, unreadable, max(changes), home.settings().choices)
