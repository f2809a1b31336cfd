"""What the published files were made from, known without opening them: an analyst may have them open."""

from pathlib import Path

import msgspec

from pm_pipeline.feeds.catalogue import REFERENCE, Catalogue
from pm_pipeline.files import replacing
from pm_pipeline.home import Home
from pm_pipeline.settings import Settings
from pm_pipeline.table import digest
from pm_pipeline.version import code_version


class Receipt(msgspec.Struct):
    inputs: str
    settings: str  # as used, with any overrides from the Launchpad
    stamp: str


def inputs_digest(home: Home, catalogue: Catalogue, file_settings: Settings) -> str:
    """The code, data and settings that decide the results."""
    data = [(partition, catalogue.fingerprint(partition)) for partition in [*catalogue.partitions, REFERENCE]]
    overrides = home.overrides_file.read_bytes() if home.overrides_file.exists() else b""
    return digest(code_version(), data, catalogue.errors, overrides, file_settings.of_results())


def is_published(home: Home, path: Path, inputs: str, settings: Settings | None = None) -> bool:
    """Without `settings`, a fit with overrides counts: it stands until the data or the file's settings change."""
    if not (path.exists() and _place(home, path).exists()):
        return False
    receipt = msgspec.json.decode(_place(home, path).read_bytes(), type=Receipt)
    has_settings = settings is None or receipt.settings == digest(settings.of_results())
    return has_settings and (receipt.inputs, receipt.stamp) == (inputs, _stamp(path))


def sign(home: Home, path: Path, inputs: str, settings: Settings) -> None:
    with replacing(_place(home, path)) as draft:
        draft.write_bytes(msgspec.json.encode(Receipt(inputs, digest(settings.of_results()), _stamp(path))))


def _place(home: Home, path: Path) -> Path:
    return home.store / "receipts" / f"{path.name}.json"


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size}-{path.stat().st_mtime_ns}"
