"""Works at several lines, in unequal shares, for argv[1] seconds."""
import sys
import time

from tinympi import barrier, finish


def advect(values):
    for value in values:
        yield pow(value, 3000)


def radiation():
    pow(7, 30000)
    return sorted(range(20000), key=abs)


def step():
    max(advect(range(3, 40)))
    radiation()
    sum(range(100000))
    barrier()


open("started", "w").close()
end = time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    step()
finish()
