"""Which code made a result, so that an upgrade recomputes what it must."""

import hashlib
from functools import cache
from importlib import metadata, resources
from pathlib import Path

LIBRARIES = ("polars", "scikit-learn")  # row hashes and pickled models hold only within one version


def release() -> str:
    return metadata.version("pm-pipeline")


@cache
def code_version(package: str = "") -> str:
    """A digest of one subpackage, or of the whole product."""
    folders = [Path(__file__).parent / package] + ([] if package else [Path(str(resources.files("pm_pipeline.sql")))])
    hasher = hashlib.sha256(repr([metadata.version(library) for library in LIBRARIES]).encode())
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".sql", ".js", ".css", ".html"):
                hasher.update(path.read_bytes())
    return hasher.hexdigest()[:12]
