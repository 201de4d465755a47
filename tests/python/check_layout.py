"""Runs layout.c, and reads the tables of lines of some large modules with our code."""
import argparse
import ctypes
import dis
import inspect
import sys
import typing

ours = ctypes.PyDLL("./layout.so")
assert not ours.differences()


def check_lines(code):
    table = getattr(code, "co_linetable", None) or code.co_lnotab
    for offset, line in dis.findlinestarts(code):
        found = ours.line_at(code.co_firstlineno, table, len(table), offset)
        assert not line or found == line, (code, offset, found, line)
    return 1 + sum(check_lines(inner) for inner in code.co_consts if inspect.iscode(inner))


assert sum(check_lines(compile(inspect.getsource(module), "", "exec"))
           for module in (argparse, inspect, typing, sys.modules[__name__])) > 300
