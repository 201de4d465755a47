"""Regions for mpiprof, from Python. Without the profiler the calls do nothing.

    with mpiprof.region("dynamics"):
        ...

`region` is also a decorator. See mpiprof.h for the meaning of the other functions.
"""

import contextlib
import ctypes
import functools
from typing import Iterator, Tuple

_BEGIN, _END, _SUSPEND, _RESUME, _FLOPS = range(5)

# PyDLL keeps the interpreter's lock, so a mark never waits for another thread.
_mark = getattr(ctypes.PyDLL(None), "mpiprof_mark", None)
if _mark:
    _mark.restype = None


# Converting the arguments would otherwise take most of a call's time.
@functools.lru_cache(maxsize=4096)
def _arguments(name: str) -> Tuple[bytes, ctypes.c_uint64]:
    text = name.encode(errors="backslashreplace")
    return text, ctypes.c_uint64(len(text))


def _mark_region(action: int, name: str) -> None:
    if _mark:
        text, length = _arguments(name)
        _mark(action, text, length)


def begin(name: str) -> None:
    _mark_region(_BEGIN, name)


def end(name: str) -> None:
    _mark_region(_END, name)


def suspend(name: str) -> None:
    _mark_region(_SUSPEND, name)


def resume(name: str) -> None:
    _mark_region(_RESUME, name)


def flops(count: float) -> None:
    if _mark and count > 0:
        _mark(_FLOPS, None, ctypes.c_uint64(int(count)))


@contextlib.contextmanager
def region(name: str) -> Iterator[None]:
    begin(name)
    try:
        yield
    finally:
        end(name)
