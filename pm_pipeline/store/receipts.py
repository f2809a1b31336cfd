"""What the published files were made from, known without opening them: an analyst may have them open."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from pm_pipeline.feeds.discovery.catalogue import REFERENCE, Catalogue
from pm_pipeline.files import replacing
from pm_pipeline.home import Home
from pm_pipeline.settings import Settings
from pm_pipeline.table import digest
from pm_pipeline.version import code_version


class Receipt(msgspec.Struct):
    inputs: str
    settings: str  # as used, with any overrides from the Launchpad
    stamp: str
    sizes: dict[str, int]  # of the files that go with it, by their path in the home


def inputs_digest(home: Home, catalogue: Catalogue, file_settings: Settings) -> str:
    """The code, data and settings that decide the results."""
    data = [(partition, catalogue.fingerprint(partition)) for partition in [*catalogue.partitions, REFERENCE]]
    overrides = home.overrides_file.read_bytes() if home.overrides_file.exists() else b""
    return digest(code_version(), data, catalogue.errors, overrides, file_settings.of_results())


def is_published(home: Home, path: Path, inputs: str, settings: Settings | None = None) -> bool:
    """Without `settings`, a fit with overrides counts: it stands until the data or the file's settings change."""
    try:
        receipt = msgspec.json.decode(_place(home, path).read_bytes(), type=Receipt)
        is_whole = all((home.root / name).stat().st_size == size for name, size in receipt.sizes.items())
        has_settings = settings is None or receipt.settings == digest(settings.of_results())
        return is_whole and has_settings and (receipt.inputs, receipt.stamp) == (inputs, _stamp(home, path))
    except (FileNotFoundError, msgspec.DecodeError):
        return False


def sign(home: Home, path: Path, inputs: str, settings: Settings, files: Iterable[Path]) -> None:
    sizes = {file.relative_to(home.root).as_posix(): file.stat().st_size for file in files}
    with replacing(_place(home, path)) as draft:
        draft.write_bytes(
            msgspec.json.encode(Receipt(inputs, digest(settings.of_results()), _stamp(home, path), sizes))
        )


def _place(home: Home, path: Path) -> Path:
    return home.store / "receipts" / f"{path.name}.json"


def _stamp(home: Home, path: Path) -> str:
    status = (home.warehouses[0] if path == home.warehouse else path).stat()
    return f"{status.st_size}-{status.st_mtime_ns}"
