"""Which code made a result, so that an edit or an upgrade recomputes what it must and nothing else."""

import hashlib
import sys
from functools import cache
from importlib import metadata, resources
from pathlib import Path

import grimp

PACKAGE = "pm_pipeline"
DISTRIBUTIONS = {"sklearn": "scikit-learn"}  # where a library is installed under another name


def release() -> str:
    return metadata.version("pm-pipeline")


@cache
def code_version(module: str, folders: tuple[str, ...] = ()) -> str:
    """A digest of `module`, of all that it imports directly or not, and of the versions of the libraries among those.

    `folders` hold other files that it uses, and are written as in `report/static`.
    """
    parts = [_contents(name) for name in sorted({module, *_imports().find_upstream_modules(module)})]
    for folder in folders:
        package, name = folder.split("/")
        files = sorted((resources.files(f"{PACKAGE}.{package}") / name).iterdir(), key=lambda file: file.name)
        parts += [file.read_bytes() for file in files if file.is_file()]
    return hashlib.sha256(b"\0".join([repr(sys.version_info[:2]).encode(), *parts])).hexdigest()[:12]


def forget_code_versions() -> None:
    """For a process that outlives an edit, and computes no result itself."""
    for each in (code_version, _contents, _imports):
        each.cache_clear()


@cache
def _contents(module: str) -> bytes:
    package, *names = module.split(".")
    if package != PACKAGE:
        return (
            b""
            if package in sys.stdlib_module_names
            else metadata.version(DISTRIBUTIONS.get(package, package)).encode()
        )
    path = Path(__file__).parent.joinpath(*names)
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()


@cache
def _imports() -> grimp.ImportGraph:
    return grimp.build_graph(
        PACKAGE, include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
