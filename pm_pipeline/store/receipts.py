"""What the published files were made from, known without opening them: an analyst may have them open."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from pm_pipeline.files import replacing
from pm_pipeline.home import Home


class Receipt(msgspec.Struct):
    key: str
    given: str  # a digest of the data and of plusminus.toml
    overrides: dict[str, Any]  # of those settings
    stamp: str
    sizes: dict[str, int]  # of the files that go with it, by their path in the home


def read_receipt(home: Home, path: Path) -> Receipt | None:
    try:
        return msgspec.json.decode(_place(home, path).read_bytes(), type=Receipt)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def is_published(home: Home, path: Path, key: str, overrides: dict[str, Any]) -> bool:
    """Whole, and made from what `key` digests, with the same settings overridden."""
    if not (receipt := read_receipt(home, path)) or (receipt.key, receipt.overrides.keys()) != (key, overrides.keys()):
        return False
    try:
        is_whole = all((home.root / name).stat().st_size == size for name, size in receipt.sizes.items())
        return is_whole and receipt.stamp == _stamp(home, path)
    except FileNotFoundError:
        return False


def sign(home: Home, path: Path, key: str, given: str, overrides: dict[str, Any], files: Iterable[Path]) -> None:
    sizes = {file.relative_to(home.root).as_posix(): file.stat().st_size for file in files}
    with replacing(_place(home, path)) as draft:
        draft.write_bytes(msgspec.json.encode(Receipt(key, given, overrides, _stamp(home, path), sizes)))


def _place(home: Home, path: Path) -> Path:
    return home.store / "receipts" / f"{path.name}.json"


def _stamp(home: Home, path: Path) -> str:
    status = (home.warehouses[0] if path == home.warehouse else path).stat()
    return f"{status.st_size}-{status.st_mtime_ns}"
