"""What each source of downloads says of itself."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.fetching.downloader import Downloader, DownloadError, Progress
from pm_pipeline.home import Home

T = TypeVar("T")

# A finished match whose details are missing is asked for again until they were fetched this long after it.
LATE_DETAILS = dt.timedelta(days=3)


@dataclass(frozen=True)
class Host:
    name: str  # also of its folder in `landing/`
    addresses: tuple[str, ...]
    terms: str
    by_hand: str
    pause_seconds: float = 0
    busy_seconds: float | None = None

    @contextmanager
    def connect(
        self, home: Home, mirrors: Sequence[str], progress: Progress, secret_headers: Mapping[str, str] | None = None
    ) -> Iterator[Downloader]:
        """With `mirrors`, no other address is ever asked. The sensor waits for as long as this is open."""
        folder, addresses = home.create().landing / self.name, mirrors or self.addresses
        with (
            home.lock("fetch"),
            Downloader(
                addresses, folder, self.by_hand, progress, self.pause_seconds, self.busy_seconds, secret_headers or {}
            ) as opened,
        ):
            yield opened


def each_in_turn(items: Iterable[T], fetch: Callable[[T], Iterable[str]], is_one_host: bool = True) -> Iterator[str]:
    """One that fails stops no other, unless the host wants no more requests. It raises at the end."""
    failures = []
    for item in items:
        try:
            yield from fetch(item)
        except PlusMinusError as error:
            failures.append(str(error))
            if is_one_host and isinstance(error, DownloadError) and error.is_refusal:
                break
    if failures:
        raise PlusMinusError("\n".join(failures))


def season_named(text: str) -> str:
    try:
        return cells.season(text)
    except ValueError as error:
        raise PlusMinusError(f"{text!r} {error}.") from None


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)
