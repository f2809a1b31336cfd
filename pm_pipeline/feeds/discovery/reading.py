"""Handing a file or a delivery to its provider. A reader raises FeedError for a file's faults, and only for those."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.provider import Delivery, Label
from pm_pipeline.feeds.providers import PROVIDERS
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile, decode
from pm_pipeline.settings import Section

OUR_FAULT = "This is a fault in pm-pipeline, not in the file: please report it"


def recognise(file: SourceFile, head: bytes) -> tuple[str, Label] | None:
    """The provider whose file this is, and what it says of it."""
    text = decode(head, errors="replace")  # the head can end in the middle of a letter
    for provider in PROVIDERS.values():
        with _owning_up(provider.name, str(file)):
            if label := provider.recognise(file, text):
                return provider.name, label
    return None


def read_delivery(provider: str, name: str, delivery: Delivery, choice: Section | None = None) -> Feed:
    with _owning_up(provider, name):
        return PROVIDERS[provider].read(delivery, *filter(None, [choice])).with_id_prefix(provider).with_plain_names()


@contextmanager
def _owning_up(provider: str, name: str) -> Iterator[None]:
    """A bug in one reader stops no other file, and loses no last good data."""
    try:
        yield
    except FeedError:
        raise
    except Exception as error:
        *_, place = (frame for frame in traceback.extract_tb(error.__traceback__) if "pm_pipeline" in frame.filename)
        what = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        detail = str(error).partition("\n")[0][:200]
        raise FeedError(f"The {provider} reader crashed on {name} ({what}: {detail}). {OUR_FAULT}.") from error
