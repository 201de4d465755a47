"""Spends argv[1] seconds in each of four places."""
import sys
import threading
import time

from tinympi import barrier, finish

SECONDS = float(sys.argv[1])


def squares():
    total, end = 0, time.thread_time() + SECONDS
    while time.thread_time() < end:
        total += sum([i * i for i in range(5000)])


def aside():
    end = time.thread_time() + SECONDS
    while time.thread_time() < end:
        sorted(range(20000), key=abs)


def nap():
    time.sleep(SECONDS)


def remade():
    for name in ("first", "second"):
        source = f"def {name}():\n while time.thread_time() < end:\n  pow(7, 9000)\n"
        scope = {"time": time, "end": time.thread_time() + SECONDS / 2}
        exec(compile(source, "/made/short.py", "exec"), scope)
        scope[name]()
        scope.clear()


squares()
barrier()
nap()
barrier()
remade()
barrier()
thread = threading.Thread(target=aside)
thread.start()
thread.join()
finish()
