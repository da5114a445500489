"""Watching the processes that a test has started. No verdict depends on how long anything takes."""

import time

import psutil


def wait_until(condition, what):
    give_up = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < give_up, f"gave up waiting until {what}"
        time.sleep(0.02)
    return result


def children_of(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
