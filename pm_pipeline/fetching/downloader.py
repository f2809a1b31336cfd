"""The one way to the network. A file takes its place only when it is whole, and its time is when it was fetched."""

import datetime as dt
import email.utils
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import httpx
import msgspec

from pm_pipeline.errors import FeedError, PlusMinusError
from pm_pipeline.feeds.source import MAX_FILE_BYTES, SourceFile
from pm_pipeline.fetching.content import Unfit, check_whole
from pm_pipeline.files import drafting, put_in_place, write_text
from pm_pipeline.version import release

ATTEMPTS, FIRST_PAUSE_SECONDS, TIMEOUT_SECONDS = 4, 0.5, 30
LONGEST_WAIT_SECONDS = 120
MISSING, REFUSED, WORTH_RETRYING = (300, 404, 410), (401, 403, 451), (408, 429, 499, 500, 502, 503, 504)
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}

Progress = Callable[[str, int, int | None], None]  # the file, its bytes so far, and its size if known
Check = Callable[[Path, httpx.Response], None]  # raises if what has arrived is not to be kept


class DownloadError(PlusMinusError):
    """A file could not be had. What was fetched before it is kept."""

    def __init__(self, cause: str, advice: str, is_refusal: bool) -> None:
        super().__init__(f"{cause} {advice}")
        self.cause, self.is_refusal = cause, is_refusal  # after a refusal, the host wants no more requests


class MissingError(DownloadError):
    """The host does not have the file."""


class TryAgain(Exception):
    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


@dataclass
class Downloader:
    addresses: Sequence[str]  # with the same layout; the next is tried when one refuses or cannot be reached
    folder: Path
    by_hand: str
    progress: Progress
    pause_seconds: float = 0  # between requests
    busy_seconds: float | None = None  # after a 429 that names no time
    secret_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    fetched: list[str] = field(default_factory=list)
    _next_request: float = 0

    def __enter__(self) -> Self:
        # A redirect would take the secret to another host.
        self._client = httpx.Client(
            headers={"User-Agent": f"python-httpx/{httpx.__version__} pm-pipeline/{release()}"},
            follow_redirects=not self.secret_headers,
            timeout=TIMEOUT_SECONDS,
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def fetched_at(self, name: str) -> dt.datetime:
        """Long ago, if it is not here."""
        path = self.folder / name
        return dt.datetime.fromtimestamp(path.stat().st_mtime if path.exists() else 0, dt.UTC)

    def get_once(self, remote: str, name: str) -> Path:
        """For a file that never changes at its source."""
        return self.folder / name if (self.folder / name).exists() else self.get(remote, name)

    def get(self, remote: str, name: str, check: Check | None = None) -> Path:
        while len(self.addresses) > 1:
            try:
                return self._get_with_retries(remote, name, check)
            except MissingError:
                raise
            except DownloadError:
                self.addresses = self.addresses[1:]
        return self._get_with_retries(remote, name, check)

    def hold_off(self, seconds: float) -> None:
        self._next_request = max(self._next_request, time.monotonic() + seconds)

    def _get_with_retries(self, remote: str, name: str, check: Check | None) -> Path:
        url = f"{self.addresses[0].rstrip('/')}/{remote}"
        for attempt in range(ATTEMPTS):
            time.sleep(max(self._next_request - time.monotonic(), 0))
            self.hold_off(self.pause_seconds)
            try:
                return self._stream(url, name, check)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, Unfit) as error:
                raise self.error(url, str(error)) from None
            except (httpx.HTTPError, TryAgain, FeedError) as error:
                cause = (
                    "what the server sent is damaged"
                    if isinstance(error, FeedError)
                    else str(error) or type(error).__name__
                )
                asked = error.seconds if isinstance(error, TryAgain) else None
            if asked and asked > LONGEST_WAIT_SECONDS:
                raise self.error(url, f"{cause}, and asks for a pause of {asked / 60:,.0f} minutes", is_refusal=True)
            self.hold_off(FIRST_PAUSE_SECONDS * 2**attempt * (attempt < ATTEMPTS - 1) if asked is None else asked)
        raise self.error(url, cause, is_refusal=cause.endswith("429"))

    def error(
        self, url: str, cause: str, kind: type[DownloadError] = DownloadError, is_refusal: bool = False
    ) -> DownloadError:
        message = f"{re.sub('//[^/]*@', '//', url)}: {cause.rstrip('.')}."
        for secret in self.secret_headers.values():
            message = message.replace(secret, "…")
        advice = f"Files already fetched are kept: run it again to go on. {self.by_hand} Put them in {self.folder}."
        return kind(message, advice, is_refusal)

    def _stream(self, url: str, name: str, check: Check | None) -> Path:
        path = self.folder / name
        with self._client.stream("GET", url, headers={**self.secret_headers, **_conditions(path)}) as response:
            if response.status_code == httpx.codes.NOT_MODIFIED and path.exists():
                os.utime(path)
                return path
            self._check_status(url, response)
            size = response.headers.get("content-length", "")
            with drafting(path) as draft:
                with draft.open("wb") as file:
                    for chunk in response.iter_bytes():
                        file.write(chunk)
                        if file.tell() > MAX_FILE_BYTES:
                            raise Unfit(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
                        self.progress(name, response.num_bytes_downloaded, int(size) if size.isdecimal() else None)
                if check:
                    check(draft, response)
                check_whole(draft)
                if any(secret.encode() in draft.read_bytes() for secret in self.secret_headers.values()):
                    raise Unfit("the answer holds your key, and is not saved")
                put_in_place(draft, path)
        _note_validators(path, response)
        self.fetched.append(name)
        return path

    def _check_status(self, url: str, response: httpx.Response) -> None:
        status = response.status_code
        cause = f"the server answered {status}"
        if status in WORTH_RETRYING:
            raise TryAgain(cause, _retry_after(response) or (self.busy_seconds if status == 429 else None))
        if status in MISSING:
            raise self.error(url, cause, MissingError)
        if status in REFUSED:
            raise self.error(url, f"{cause}, and refuses this request", is_refusal=True)
        if not response.is_success:
            raise self.error(url, cause)


def _retry_after(response: httpx.Response) -> float | None:
    """It comes as seconds, or as a time."""
    text = response.headers.get("retry-after", "").strip()
    if text.isdecimal():
        return float(text)
    when = email.utils.parsedate_tz(text)
    return max(email.utils.mktime_tz(when) - time.time(), 0) if when else None


def _validators_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.validators")


def _note_validators(path: Path, response: httpx.Response) -> None:
    conditions = {asked: response.headers[told] for told, asked in VALIDATORS.items() if told in response.headers}
    if conditions:
        write_text(_validators_file(path), msgspec.json.encode((SourceFile(str(path)).checksum(), conditions)).decode())


def _conditions(path: Path) -> dict[str, str]:
    """What lets the host say that nothing has changed, as long as our copy is still the one that it sent."""
    with suppress(FileNotFoundError, FeedError, msgspec.DecodeError):
        checksum, conditions = msgspec.json.decode(_validators_file(path).read_bytes(), type=tuple[str, dict[str, str]])
        return conditions if checksum == SourceFile(str(path)).checksum() else {}
    return {}
