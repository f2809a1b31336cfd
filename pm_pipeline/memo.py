"""Things that are worked out once, however many threads ask for them."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """A thread waits only for another that is building the very same thing."""

    def __init__(self) -> None:
        self._found: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, Lock] = {}

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        with self._locks.setdefault(key, Lock()):
            if key not in self._found:
                self._found[key] = build()
        return self._found[key]
