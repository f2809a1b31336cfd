"""Knowing that a run has nothing to do, without the seconds that it takes to start Dagster and load the models.

It can only say that nothing at all has moved since a run ended well. Anything else is for a run to look into.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, Self

from pm_pipeline.feeds.discovery.scan import needs_scan
from pm_pipeline.files import write_text
from pm_pipeline.home import Home
from pm_pipeline.table import digest

PACKAGES = ("pm_pipeline", "pm_pipeline.sql", "dagster_project")


@dataclass(frozen=True)
class Settled:
    home: Home
    asked: str  # a digest of the code and the settings, taken before the run: they may be edited during it

    @classmethod
    def before_a_run(cls, home: Home, overrides: Mapping[str, Any]) -> Self:
        code = [Path(str(resources.files(package))) for package in PACKAGES]
        libraries = sorted(each.name for entry in sys.path for each in Path(entry).glob("*.dist-info"))
        files = list(_stamps(*code, home.settings_file, home.overrides_file))
        return cls(home, digest(sys.version, libraries, files, dict(overrides)))

    def holds(self) -> bool:
        """A cluster's records are not in the home, so nothing can be said of them."""
        with suppress(FileNotFoundError):
            is_same = self._mark.read_bytes() == self._state().encode()
            is_published = self.home.warehouses == [self.home.warehouse]
            return is_same and is_published and not self.home.settings().cluster and not needs_scan(self.home)
        return False

    def mark(self) -> None:
        """Call with the home's work lock held."""
        write_text(self._mark, self._state())

    @property
    def _mark(self) -> Path:
        return self.home.root / "locks" / "settled"

    def _state(self) -> str:
        home = self.home
        return digest(
            self.asked, list(_stamps(home.format_file, home.store, home.dagster, home.warehouse, home.report.parent))
        )


def _stamps(*paths: Path) -> Iterator[tuple[str, int, int, int]]:
    """Of each file among or below them."""
    for path in paths:
        below = (
            Path(folder, name) for folder, _, names in os.walk(path) if "__pycache__" not in folder for name in names
        )
        for file in sorted(below) if path.is_dir() else [path]:
            with suppress(FileNotFoundError):
                status = file.stat()
                yield str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns
