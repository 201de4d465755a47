"""For argv[1] seconds, makes and frees all that a sample reads: threads, frames and code."""
import ctypes
import gc
import os
import sys
import threading
import time

from tinympi import barrier, callers, finish

END = time.monotonic() + float(sys.argv[1])


def descend(depth):
    return sum(descend(depth - 1) for _ in "a") if depth % 50 == 1 else depth and descend(depth - 1)


def brief(number):
    scope = {"descend": descend}
    exec(compile(f"def made(): return descend({number % 700})", f"<{number % 9}>", "exec"), scope)
    scope["made"]()
    time.sleep(0.0002)


def from_c(number):
    """Python makes a state for this thread, and frees it again."""
    libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
    start = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: brief(number))
    libc.pthread_create(ctypes.byref(thread), None, start, None)
    libc.pthread_join(thread, None)


def forever():
    while True:
        brief(1)


threading.Thread(target=forever, daemon=True).start()
rounds = 0
while time.monotonic() < END:
    rounds += 1
    threads = [threading.Thread(target=work, args=(rounds * 37,))
               for work in (brief, from_c, brief)]
    for thread in threads:
        thread.start()
    exec(compile("\n" * (rounds % 11) + "barrier()", f"/made/{rounds % 13}.py", "exec"),
         {"barrier": barrier})
    for thread in threads:
        thread.join()
    if rounds % 200 == 0:
        gc.collect()
        child = os.fork()
        if not child:
            os._exit(eval("0"))
        assert os.waitpid(child, 0)[1] == 0
assert sum(callers.values()) == rounds
finish()
