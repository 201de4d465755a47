"""Regions for mpiprof, from Python. Without the profiler the calls do nothing.

    with mpiprof.region("dynamics"):
        ...

`region` is also a decorator. See mpiprof.h for the meaning of the other functions.
"""

import contextlib
import ctypes
from typing import Callable, cast

_BEGIN, _END, _SUSPEND, _RESUME, _FLOPS = range(5)

# PyDLL keeps the interpreter's lock, so a mark never waits for another thread.
_process = ctypes.PyDLL(None)
_mark = getattr(_process, "mpiprof_mark", None)
if _mark:
    _mark.restype = None

_Mark = Callable[[str], None]


def _built_in(action: int, in_python: _Mark) -> _Mark:
    """The profiler's own function for this mark, which takes a fraction of the time of ctypes."""
    try:
        describe, make = _process.mpiprof_python_mark, _process.PyCFunction_NewEx
        call = getattr(_process, "PyObject_Vectorcall", None) or _process["_PyFunction_Vectorcall"]
        needed = [_process.PyUnicode_AsUTF8AndSize, _process.Py_IncRef, _process.PyErr_Clear, call]
    except AttributeError:
        return in_python
    addresses = [ctypes.cast(function, ctypes.c_void_p).value for function in needed] + [id(None)]
    describe.restype, make.restype = ctypes.c_void_p, ctypes.py_object
    method = describe(action, (ctypes.c_void_p * len(addresses))(*addresses))
    return cast(_Mark, make(ctypes.c_void_p(method), ctypes.py_object(in_python),
                            ctypes.py_object(__name__)))


def _marker(action: int) -> _Mark:
    def mark(name: str) -> None:
        if _mark:
            text = name.encode(errors="backslashreplace")
            _mark(action, text, ctypes.c_uint64(len(text)))

    return _built_in(action, mark)


begin, end, suspend, resume = map(_marker, (_BEGIN, _END, _SUSPEND, _RESUME))


def flops(count: float) -> None:
    if _mark and count > 0:
        _mark(_FLOPS, None, ctypes.c_uint64(int(count)))


class region(contextlib.ContextDecorator):
    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> None:
        begin(self.name)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        end(self.name)
