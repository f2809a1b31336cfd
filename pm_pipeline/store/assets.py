"""Where each asset's files lie. A file's name says what it was made from, so one never needs replacing."""

import pickle
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pm_pipeline.files import discard, remove_drafts, write_text
from pm_pipeline.names import fold
from pm_pipeline.sealed import SPARE, is_whole, keep_twice, seal
from pm_pipeline.table import digest
from pm_pipeline.version import code_version

T = TypeVar("T")

LONGEST_NAME = 36  # Windows allows a whole path 260 characters
SLOTS_FILE = "slots.txt"


@dataclass(frozen=True)
class AssetStore:
    """`assets/<asset>/<league-season>/<key>.<version>.<size>.duckdb`, and `memory/<slot>/<key>.<size>.pickle`."""

    root: Path
    slots_used: list[str] = field(default_factory=list)

    def put(self, asset: str, partition: str | None, key: str, version: str, write: Callable[[Path], None]) -> Path:
        return seal(self._folder(asset, partition) / f"{key}.{version}.duckdb", write)

    @staticmethod
    def version(path: Path) -> str:
        return path.name.split(".")[1]

    def find(self, asset: str, partition: str | None, key: str) -> Path | None:
        return next(filter(is_whole, self._folder(asset, partition).glob(f"{key}.*.duckdb")), None)

    def latest(self, asset: str) -> Path | None:
        """Of an asset that is made only on request, and so is kept twice."""
        stored = self._folder(asset, None).glob("[!.]*.duckdb*")
        paths = {path.with_name(path.name.removesuffix(SPARE)) for path in stored}
        return max(filter(keep_twice, paths), key=lambda path: path.stat().st_mtime, default=None)

    def note_slots(self, asset: str, slots: Iterable[str]) -> None:
        """Those that the asset was last made from, which outlast `keep_only`."""
        write_text(self._folder(asset, None) / SLOTS_FILE, "\n".join(sorted(set(slots))))

    def keep_only(self, paths: set[Path]) -> None:
        """Drop superseded files, withdrawn league-seasons, and the memory that no asset draws on."""
        folders, names = {path.parent for path in paths}, {path.name for path in paths}
        slots = set(self.slots_used)
        for folder in self.root.glob("assets/*/*"):
            if folder not in folders:
                shutil.rmtree(folder, ignore_errors=True)
                continue
            remove_drafts(folder)
            for path in folder.glob("[!.]*.duckdb*"):
                if path.name.removesuffix(SPARE) not in names:
                    discard(path)
            with suppress(FileNotFoundError):
                slots.update((folder / SLOTS_FILE).read_text(encoding="ascii", errors="replace").split())
        for folder in self.root.glob("memory/*"):
            if folder.name not in slots:
                shutil.rmtree(folder, ignore_errors=True)

    def has(self, slot: str, key: str) -> bool:
        return self._remembered(slot, key) is not None

    def recall(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        """Part of an asset's work, such as one month of history, which later runs can reuse."""
        if path := self._remembered(slot, key):
            return pickle.loads(path.read_bytes())
        result, path = compute(), self._memory(slot, key)
        shutil.rmtree(path.parent, ignore_errors=True)
        seal(path, lambda draft: draft.write_bytes(pickle.dumps(result)))
        return result

    def _remembered(self, slot: str, key: str) -> Path | None:
        path = self._memory(slot, key)
        self.slots_used.append(path.parent.name)
        return next(filter(is_whole, path.parent.glob(f"{path.stem}.*.pickle")), None)

    def _folder(self, asset: str, partition: str | None) -> Path:
        return self.root / "assets" / asset / ("all" if partition is None else _folder_name(partition))

    def _memory(self, slot: str, key: str) -> Path:
        return self.root / "memory" / _folder_name(slot) / f"{digest(code_version(), key)}.pickle"


def _folder_name(text: str) -> str:
    """Readable, safe whatever a league is called, and different for different names."""
    return f"{fold(text).replace(' ', '-')[:LONGEST_NAME]}-{digest(text)[:8]}"
