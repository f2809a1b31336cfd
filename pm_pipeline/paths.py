"""Paths as text. A name from an old archive can hold bytes that are not UTF-8, which are spelled as in `caf\\xe9`."""

import os
import re
from pathlib import Path


def as_text(path: Path | str) -> str:
    return str(path).encode(errors="surrogateescape").decode(errors="backslashreplace")


def on_disk(text: str) -> Path:
    if "\\x" not in text or os.sep == "\\" or os.path.lexists(text):
        return Path(text)
    return Path(re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), text))


def is_inside(path: str, folder: str) -> bool:
    """Or is that very path. Quicker than pathlib, which counts with a file for each match."""
    return path == folder or path.startswith((folder.rstrip(os.sep) + os.sep, folder + "/"))
