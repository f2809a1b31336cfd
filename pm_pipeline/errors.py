"""Errors whose message is written for the user, and is shown without a traceback."""


class PlusMinusError(Exception):
    """The root of every expected failure."""


class FeedError(PlusMinusError):
    """A source file cannot be read. The message names the file, the place and the cause."""

    def __init__(self, message: str, partitions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.partitions = partitions  # the league-seasons affected, where the reader got far enough to know


class BadValueError(FeedError):
    """A file is whole, but one record in it has a value that cannot be read, which need cost only its match."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file, self.cause = file, cause


class StrayFileError(FeedError):
    """A file is in a provider's format, but nothing here goes with it."""


class DamagedStoreError(PlusMinusError):
    """A file in the home's store cannot be read."""


class ConvergenceError(PlusMinusError):
    """A solver stopped short of its tolerance."""


class CheckError(PlusMinusError):
    """A result failed a check that keeps it from being published."""
