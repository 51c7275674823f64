"""Waiting for a condition, since no fixed sleep is right on a loaded machine."""

import time


def wait_until(condition, what="the condition", timeout=30):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(0.02)
    return value


class Timer:
    too_slow = True

    def __enter__(self):
        self._start = time.monotonic()

    def __exit__(self, *_):
        self.too_slow = time.monotonic() - self._start > 0.7


def within_a_second():
    """Yields timers until what runs under one is well within a second. A slower round shows nothing."""
    for _ in range(20):
        timer = Timer()
        yield timer
        if not timer.too_slow:
            return
    raise TimeoutError("The machine is too slow to act within a second")
