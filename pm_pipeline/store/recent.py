"""The frames that this process has stored or read ahead, kept so that the next steps need not read them back."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from pm_pipeline.table import Frames

MOST_BYTES = 200_000_000  # as Polars estimates them, which is about half of what they take


class Recent:
    """A stored file's name says what it was made from, so what is kept here is never out of date."""

    def __init__(self) -> None:
        self._frames: dict[Path, Frames] = {}
        self._bytes = 0.0

    def keep(self, path: Path, frames: Frames) -> bool:
        """Whether there was room. The earliest results are those that most steps read."""
        if self._bytes + (size := sum(frame.estimated_size() for frame in frames.values())) > MOST_BYTES:
            return False
        self._frames[path], self._bytes = frames, self._bytes + size
        return True

    def recall(self, path: Path, read: Callable[[], Frames]) -> Frames:
        if not (frames := self._frames.get(path)):
            self.keep(path, frames := read())
        return frames

    def find(self, path: Path, table: str) -> pl.DataFrame | None:
        return self._frames.get(path, {}).get(table)

    def clear(self) -> None:
        self._frames, self._bytes = {}, 0


RECENT = Recent()
