"""Python's search for unreachable objects, which otherwise takes nearly half the time of our imports."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """For a process of our own. Its libraries make many lasting objects, which each search for cycles visits."""
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)  # or the exit would search too
