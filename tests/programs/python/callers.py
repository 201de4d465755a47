"""Comes to a barrier in every way that Python has."""
import asyncio
import ctypes
import dataclasses
import importlib
import sys
import threading

from tinympi import barrier, finish


def plain():
    barrier()
    for _ in range(300):  # long enough for the interpreter to specialise it
        barrier()
        barrier()


def wrapper(first=None,
            second=None):
    """Neither its head nor its docstring makes it thick.






    """
    assert first is second
    return barrier()


def long_routine():
    total = 1
    total += 2
    total += 3
    total += 4
    total += 5
    total += 6
    return barrier()


def generator():
    for _ in range(3):
        yield barrier()


def delegating():
    yield from generator()


async def coroutine():
    await asyncio.sleep(0)
    barrier()


async def tasks():
    await asyncio.gather(coroutine(), coroutine())
    await coroutine()


@dataclasses.dataclass
class Model:
    size: int

    def __post_init__(self):
        barrier()

    def __del__(self):
        barrier()

    @property
    def state(self):
        return barrier()


def température():
    barrier()


def 气压():
    température()


def descend(depth, step):
    return step(depth - 1, step) if depth else barrier()


def through_c(depth, step):
    return list(map(descend, [depth], [step]))


def compare(first, second):
    barrier()
    return 0


def called_back():
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(compare)
    ctypes.CDLL(None).qsort((ctypes.c_int * 2)(), 2, 4, callback)


def in_handler():
    try:
        raise ValueError
    except ValueError:
        barrier()


def short_lived_code():
    """Each piece takes the addresses that the last one had."""
    for number in range(40):
        source = "\n" * (number % 3) + f"def made{number % 5}():\n barrier()\nmade{number % 5}()"
        scope = {"barrier": barrier}
        exec(compile(source, f"/made/𝄞\udcff{number % 7}.py", "exec"), scope)
        scope.clear()


def far_apart():
    lines = "x = 1\n" * 700 + "for x in (1, 2):\n" + "\n" * 400 + " barrier(\n\n)\nbarrier()"
    exec(compile(lines, "/made/long.py", "exec"))


def imported():
    with open("with_barrier.py", "w") as file:
        file.write("import tinympi\n\ntinympi.barrier()\n")
    sys.path.append(".")
    importlib.import_module("with_barrier")


def in_threads():
    for work in (plain, 气压, plain):
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()


plain()
wrapper(), long_routine()
wrapper(), long_routine()
list(delegating())
sum(1 for _ in generator())
asyncio.run(tasks())
for _ in range(100):
    Model(1).state
气压()
(lambda: barrier())(), barrier()
descend(100, descend)
descend(40, through_c)
descend(400, descend)
called_back()
in_handler()
short_lived_code()
far_apart()
imported()
in_threads()
finish()
