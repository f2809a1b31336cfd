"""Handing a file or a delivery to its provider, so that whatever is wrong with it becomes a FeedError."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.provider import Delivery, Label
from pm_pipeline.feeds.providers import PROVIDERS
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile, decode

MALFORMED = (LookupError, ValueError, TypeError, ArithmeticError, AttributeError, pl.exceptions.PolarsError)


def recognise(file: SourceFile, head: bytes) -> tuple[str, Label] | None:
    """The provider whose file this is, and what it says of it."""
    text = decode(head, errors="replace")  # the head can end in the middle of a letter
    for provider in PROVIDERS.values():
        with _blaming(str(file)):
            if label := provider.recognise(file, text):
                return provider.name, label
    return None


def read_delivery(provider: str, name: str, delivery: Delivery) -> Feed:
    with _blaming(name):
        return PROVIDERS[provider].read(delivery).with_id_prefix(provider)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise FeedError(f"{name}: {error} is missing") from None
    except MALFORMED as error:
        raise FeedError(f"{name}: holds a value that cannot be read: {str(error).splitlines()[0][:200]}") from None
