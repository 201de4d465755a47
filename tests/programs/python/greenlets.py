"""Greenlets are resumed from ever other depths, so the stack beyond their start keeps changing."""
import greenlet

from tinympi import barrier, finish


def task():
    while True:
        barrier()
        main.switch()


def descend(depth, switch):
    return list(map(descend, [depth - 1], [switch])) if depth else switch()


main, tasks = greenlet.getcurrent(), [greenlet.greenlet(task) for _ in range(5)]
for turn in range(200):
    descend(turn * 7 % 23, tasks[turn % 5].switch)
finish()
