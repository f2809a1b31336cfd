"""Stored files whose names hold their size, so that one cut short is known without opening it."""

import shutil
from collections.abc import Callable
from pathlib import Path

from pm_pipeline.files import drafting, put_in_place, replacing

SPARE = ".spare"


def seal(path: Path, write: Callable[[Path], object]) -> Path:
    """Write `name.suffix` as `name.<size>.suffix`."""
    with drafting(path.with_name("new")) as draft:
        write(draft)
        sealed = path.with_suffix(f".{draft.stat().st_size}{path.suffix}")
        if not is_whole(sealed):  # another run may have made the same, and be reading it
            put_in_place(draft, sealed)
    return sealed


def is_whole(path: Path) -> bool:
    try:
        return path.name.removesuffix(SPARE).split(".")[-2] == str(path.stat().st_size)
    except FileNotFoundError:
        return False


def keep_twice(path: Path) -> bool:
    """For what cannot be made again: mend the file from its spare, or the spare from it. False if both are lost."""
    for source, copy in ((path, spare_of(path)), (spare_of(path), path)):
        if is_whole(source) and not is_whole(copy):
            with replacing(copy) as draft:
                shutil.copyfile(source, draft)
    return is_whole(path)


def spare_of(path: Path) -> Path:
    return path.with_name(path.name + SPARE)
