"""Whether what a host sent can be the data. Hosts send web pages and parts of files as if all were well."""

import codecs
import zipfile
from pathlib import Path

import msgspec

from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.source import GZIP_MAGIC, MAX_FILE_BYTES, ZIP_MAGIC, SourceFile


class Unfit(Exception):
    """Asking again would not help."""


def is_web_page(path: Path) -> bool:
    return _start(path).startswith(b"<")


def check_whole(path: Path) -> None:
    """It raises FeedError for a file that is cut short."""
    file, start = SourceFile(str(path)), _start(path)
    if not start:
        raise file.error("is empty")
    if is_web_page(path):
        raise Unfit("the server sent a web page, not the data")
    if start.startswith((b"{", b"[")):
        read_json(file, msgspec.Raw)
    elif start.startswith(GZIP_MAGIC):
        with SourceFile(str(path), ("",)).open() as content:
            content.seek(MAX_FILE_BYTES)
    elif start.startswith(ZIP_MAGIC) and not zipfile.is_zipfile(path):
        raise file.error("is cut short")


def _start(path: Path) -> bytes:
    return SourceFile(str(path)).head().removeprefix(codecs.BOM_UTF8).lstrip()
