"""Parts of an asset's work, such as one month of history, which later runs can reuse."""

import pickle
import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pm_pipeline.names import folder_name
from pm_pipeline.sealed import is_whole, seal
from pm_pipeline.table import digest

T = TypeVar("T")


@dataclass(frozen=True)
class Cache:
    """Each slot keeps one result, under a key that says what it was made from. With no folder it keeps nothing."""

    folder: Path | None = None
    code_version: str = ""
    slots_used: set[str] = field(default_factory=set)

    def has(self, slot: str, key: str) -> bool:
        return self._stored(slot, key) is not None

    def recall(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        if path := self._stored(slot, key):
            return pickle.loads(path.read_bytes())
        result = compute()
        if self.folder:
            self.file(slot, key, lambda draft: draft.write_bytes(pickle.dumps(result)))
        return result

    def file(self, slot: str, key: str, write: Callable[[Path], object]) -> Path:
        """For a result that is a file. It needs a folder."""
        if stored := self._stored(slot, key):
            return stored
        path = self._path(slot, key)
        assert path
        shutil.rmtree(path.parent, ignore_errors=True)
        return seal(path, write)

    def keep_only(self, slots: Collection[str]) -> None:
        for folder in self.folder.glob("*") if self.folder else ():
            if folder.name not in slots:
                shutil.rmtree(folder, ignore_errors=True)

    def _stored(self, slot: str, key: str) -> Path | None:
        self.slots_used.add(folder_name(slot))
        path = self._path(slot, key)
        return path and next(filter(is_whole, path.parent.glob(f"{path.stem}.*.kept")), None)

    def _path(self, slot: str, key: str) -> Path | None:
        return self.folder and self.folder / folder_name(slot) / f"{digest(self.code_version, key)}.kept"
