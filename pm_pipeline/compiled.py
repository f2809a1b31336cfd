"""Loops that Numba turns into machine code. It runs outside the interpreter's lock, and checks no bounds.

Numba can lose track of a name that is bound with `:=`, so compiled code does without it.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable

from pm_pipeline.version import code_version

Function = TypeVar("Function", bound=Callable[..., Any])
Records = Any  # a structured array, whose fields are read as attributes
Record = Any  # one of its elements


def compiled(function: Function) -> Function:
    """For a function that Python calls. Its machine code is kept on disk."""
    # Numba's cache goes by this name, and would miss an edit to a constant or a function in another file.
    function.__qualname__ += code_version(function.__module__)
    try:
        return cast(Function, njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # nowhere to write the cache, so each process compiles for itself
        return cast(Function, njit(function, nogil=True, error_model="numpy"))


def inner(function: Function) -> Function:
    """For a function that compiled code calls. It may make no array, and so need not count references to any."""
    return register_jitable(error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(function)


def records(**fields: np.ndarray) -> Records:
    """One for each row of the arrays. Truths become 0 and 1, as Numba takes no array of them in a record."""
    fields = {name: each.view(np.int8) if each.dtype == bool else each for name, each in fields.items()}
    layout = np.dtype([(name, each.dtype, each.shape[1:]) for name, each in fields.items()], align=True)
    return np.rec.fromarrays(list(fields.values()), layout)
