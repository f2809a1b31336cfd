"""The one folder that the product writes to."""

import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import tomlkit
from tomlkit.exceptions import TOMLKitError

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.files import write_text
from pm_pipeline.paths import as_text, on_disk

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from pm_pipeline.settings import Settings

FORMAT_VERSION = "2"
KNOWN_FORMATS = ("1", FORMAT_VERSION)


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, folder: str | Path | None = None) -> "Home":
        """The given folder, else `PLUSMINUS_HOME`, else `./plusminus-home`."""
        home = cls(Path(folder or os.environ.get("PLUSMINUS_HOME") or "plusminus-home").expanduser().resolve())
        if as_text(home.root) != str(home.root):
            raise PlusMinusError(f"{as_text(home.root)}: the database can only open a home whose path is valid UTF-8.")
        if home.format not in (None, *KNOWN_FORMATS):
            raise PlusMinusError(
                f"{home.root} has format {home.format}, and this release reads up to format {FORMAT_VERSION}: "
                "upgrade pm-pipeline."
            )
        return home

    @property
    def format_file(self) -> Path:
        return self.root / "format-version"

    @property
    def format(self) -> str | None:
        """None if the stamp is lost or not yet written."""
        if not self.format_file.exists():
            return None
        return self.format_file.read_text(encoding="ascii", errors="replace").strip("\0 \n") or None

    @property
    def settings_file(self) -> Path:
        return self.root / "plusminus.toml"

    @property
    def overrides_file(self) -> Path:
        return self.root / "links.csv"

    @property
    def landing(self) -> Path:
        return self.root / "landing"

    @property
    def store(self) -> Path:
        return self.root / "store"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def warehouses(self) -> list[Path]:
        """Newest first: any fit that is waiting for the warehouse to be closed, and then the warehouse."""
        return [*sorted(self.store.glob("waiting/*.duckdb"), reverse=True), self.warehouse]

    @property
    def report(self) -> Path:
        return self.root / "report" / "index.html"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def where_to_put_files(self) -> str:
        return f"No matches yet: put files in {self.landing}, or try `plusminus fetch transfermarkt`."

    def create(self) -> "Home":
        """Stamped before anything is stored in this format, so that an older release keeps out."""
        if self.format != FORMAT_VERSION:
            self.landing.mkdir(parents=True, exist_ok=True)
            write_text(self.format_file, FORMAT_VERSION + "\n")
        return self

    def lock(self, name: str) -> "BaseFileLock":
        """A re-entrant lock between processes, which the system frees if its holder is killed."""
        return _lock(self.root / "locks" / name)

    def settings(self) -> "Settings":
        from pm_pipeline.settings import parse_settings  # pydantic is slow to import, and questions need none

        return parse_settings(self._document().unwrap(), str(self.settings_file))

    def sources(self) -> list[Path]:
        listed = (self.root / on_disk(source).expanduser() for source in self.settings().sources)
        return list(dict.fromkeys([self.landing, *(path.resolve() for path in listed)]))

    def remember(self, key: str, value: object) -> None:
        """Rewrite one setting, keeping the user's other keys and comments."""
        document = self._document()
        document[key] = value
        write_text(self.settings_file, tomlkit.dumps(document))

    def _document(self) -> tomlkit.TOMLDocument:
        if not self.settings_file.exists():
            return tomlkit.document()
        try:
            return tomlkit.parse(self.settings_file.read_text(encoding="utf-8-sig"))
        except (TOMLKitError, UnicodeDecodeError) as error:
            cause = re.sub(r'".*(://|@).*"', '"…"', str(error))  # it can quote an address, with its password
            raise PlusMinusError(f"{self.settings_file}: {cause}") from None


@cache
def _lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path)
