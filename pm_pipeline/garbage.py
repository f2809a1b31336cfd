"""How a process of our own finds the memory that it no longer needs, and uses it again."""

import atexit
import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # in glibc's malloc.h
LARGE_BYTES = 2**23


def collect_garbage_rarely() -> None:
    """Our libraries make many lasting objects. Searching them for cycles would take half the time of our imports."""
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)  # or the exit would search too


@contextmanager
def importing() -> Iterator[None]:
    """What imports make lasts as long as the process, so it is searched neither now nor later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def share_freed_memory() -> None:
    """glibc keeps up to eight heaps for each core, and what a thread frees in one is of no use to the others.

    Large arrays stay out of the heaps, where they would leave holes.
    """
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(M_ARENA_MAX, max((os.cpu_count() or 1) // 2, 1))
        set_option(M_MMAP_THRESHOLD, LARGE_BYTES)
        set_option(M_TRIM_THRESHOLD, 8 * LARGE_BYTES)
