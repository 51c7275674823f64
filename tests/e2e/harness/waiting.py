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
