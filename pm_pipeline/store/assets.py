"""Where each asset's files lie. A file's name says what it was made from, so one never needs replacing."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pm_pipeline.files import discard, remove_drafts, write_text
from pm_pipeline.home import Home
from pm_pipeline.names import folder_name
from pm_pipeline.sealed import SPARE, is_whole, keep_twice, seal

SLOTS_FILE = "slots.txt"


@dataclass(frozen=True)
class AssetStore:
    """Its files are `<asset>/<league-season>/<key>.<data version>.<size>.duckdb`."""

    root: Path

    @classmethod
    def of(cls, home: Home) -> Self:
        return cls(home.store / "assets")

    def put(self, asset: str, partition: str | None, key: str, version: str, write: Callable[[Path], object]) -> Path:
        return seal(self._folder(asset, partition) / f"{key}.{version}.duckdb", write)

    @staticmethod
    def key_and_version(path: Path) -> tuple[str, str]:
        key, version, *_ = path.name.split(".")
        return key, version

    def find(self, asset: str, partition: str | None, key: str) -> Path | None:
        return next(filter(is_whole, self._folder(asset, partition).glob(f"{key}.*.duckdb")), None)

    def find_version(self, asset: str, partition: str | None, version: str) -> Path | None:
        return next(filter(is_whole, self._folder(asset, partition).glob(f"[!.]*.{version}.*.duckdb")), None)

    def files(self, asset: str) -> list[Path]:
        """Of all its partitions, whether or not they are up to date."""
        return sorted(filter(is_whole, (self.root / asset).glob("*/[!.]*.duckdb")))

    def latest(self, asset: str) -> Path | None:
        """Of an asset that is made only on request, and so is kept twice."""
        stored = self._folder(asset, None).glob("[!.]*.duckdb*")
        paths = {path.with_name(path.name.removesuffix(SPARE)) for path in stored}
        return max(filter(keep_twice, paths), key=lambda path: path.stat().st_mtime, default=None)

    def note_slots(self, asset: str, slots: Iterable[str]) -> None:
        """Those of the cache that the asset was last made from."""
        write_text(self._folder(asset, None) / SLOTS_FILE, "\n".join(sorted(set(slots))))

    def keep_only(self, paths: set[Path]) -> set[str]:
        """Drop superseded files and withdrawn league-seasons. Returns the slots that the remaining assets noted."""
        folders, names, slots = {path.parent for path in paths}, {path.name for path in paths}, set()
        for folder in self.root.glob("*/*"):
            if folder not in folders:
                shutil.rmtree(folder, ignore_errors=True)
                continue
            remove_drafts(folder)
            for path in folder.glob("[!.]*.duckdb*"):
                if path.name.removesuffix(SPARE) not in names:
                    discard(path)
            with suppress(FileNotFoundError):
                slots.update((folder / SLOTS_FILE).read_text(encoding="ascii", errors="replace").split())
        return slots

    def _folder(self, asset: str, partition: str | None) -> Path:
        return self.root / asset / ("all" if partition is None else folder_name(partition))
