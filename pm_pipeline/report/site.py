"""Writing the report: one page, with scripts and data in a folder beside it."""

import shutil
import uuid
from collections.abc import Iterable
from functools import partial
from importlib import resources
from pathlib import Path
from string import Template

import msgspec

from pm_pipeline.files import write_text
from pm_pipeline.parallel import in_threads
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.report.data import DataFile, data_files

FOLDER_PREFIX = "files-"
CHARTS = resources.files("plotly") / "package_data" / "plotly.min.js"
STATIC = resources.files("pm_pipeline.report") / "static"


def write_report(warehouse: Warehouse, page: Path) -> list[Path]:
    """Returns the files that the page loads. It is replaced last, so a reader sees the old report or the new one."""
    folder = page.parent / f"{FOLDER_PREFIX}{uuid.uuid4().hex[:8]}"
    try:
        _write_files(warehouse, folder, page.name)
        write_text(page, Template((STATIC / page.name).read_text(encoding="utf-8")).substitute(files=folder.name))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    for old in page.parent.glob(FOLDER_PREFIX + "[0-9a-f]" * 8):
        if old != folder:
            shutil.rmtree(old, ignore_errors=True)
    return list(folder.rglob("*.*"))


def _write_files(warehouse: Warehouse, folder: Path, page_name: str) -> None:
    (folder / "data").mkdir(parents=True)
    for file in (CHARTS, *STATIC.iterdir()):
        if file.name != page_name:
            (folder / file.name).write_bytes(file.read_bytes())
    in_threads(partial(_write_data, folder / "data"), data_files(warehouse))


def _write_data(folder: Path, files: Iterable[DataFile]) -> None:
    """A page opened from disk may not fetch data, but it may load a script."""
    for name, tables in files:
        (folder / f"{name}.js").write_bytes(b'received["%s"]=%s' % (name.encode(), msgspec.json.encode(tables)))
