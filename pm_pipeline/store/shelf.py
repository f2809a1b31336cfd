"""Where each asset's files lie. A file's name says what it was made from, so one never needs replacing."""

import pickle
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pm_pipeline.files import remove_drafts, replacing
from pm_pipeline.names import fold
from pm_pipeline.table import digest
from pm_pipeline.version import code_version

T = TypeVar("T")


@dataclass(frozen=True)
class Shelf:
    """`assets/<asset>/<league-season>/<key>.<version>.duckdb`, and `memory/<slot>/<key>`."""

    root: Path

    def path(self, asset: str, partition: str | None, key: str, version: str) -> Path:
        return self._folder(asset, partition) / f"{key}.{version}.duckdb"

    @staticmethod
    def version(path: Path) -> str:
        return path.name.split(".")[1]

    def find(self, asset: str, partition: str | None, key: str) -> Path | None:
        return next(self._folder(asset, partition).glob(f"{key}.*.duckdb"), None)

    def latest(self, asset: str) -> Path | None:
        return max(self._folder(asset, None).glob("*.duckdb"), key=lambda path: path.stat().st_mtime, default=None)

    def keep_only(self, paths: set[Path]) -> None:
        """Drop superseded files and withdrawn league-seasons, for each asset that has a file in `paths`."""
        folders = {path.parent for path in paths}
        for asset in {folder.parent for folder in folders}:
            for folder in asset.iterdir():
                if folder not in folders:
                    shutil.rmtree(folder, ignore_errors=True)
        for folder in folders:
            remove_drafts(folder)
            for path in set(folder.glob("*.duckdb")) - paths:
                path.unlink(missing_ok=True)

    def has(self, slot: str, key: str) -> bool:
        return self._memory(slot, key).exists()

    def recall(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        """Part of an asset's work, such as one month of history, which later runs can reuse."""
        path = self._memory(slot, key)
        if path.exists():
            return pickle.loads(path.read_bytes())
        result = compute()
        shutil.rmtree(path.parent, ignore_errors=True)
        with replacing(path) as draft:
            draft.write_bytes(pickle.dumps(result))
        return result

    def _folder(self, asset: str, partition: str | None) -> Path:
        return self.root / "assets" / asset / ("all" if partition is None else _folder_name(partition))

    def _memory(self, slot: str, key: str) -> Path:
        return self.root / "memory" / _folder_name(slot) / digest(code_version(), key)


def _folder_name(text: str) -> str:
    """Readable, safe whatever a league is called, and different for different names."""
    return f"{fold(text).replace(' ', '-')[:80]}-{digest(text)[:8]}"
