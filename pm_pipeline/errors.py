"""Errors whose message is written for the user, and is shown without a traceback."""


class PlusMinusError(Exception):
    """The root of every expected failure."""


class FeedError(PlusMinusError):
    """A source file cannot be read. The message names the file, the place and the cause."""

    def __init__(self, message: str, partitions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.partitions = partitions  # the league-seasons affected, where the reader got far enough to know


class ConvergenceError(PlusMinusError):
    """A solver stopped short of its tolerance."""
