"""What the lab apps share. Each prints what happens to it, and runs the Python that a test sends it."""

import json
import sys


def record(name, value=True):
    print(json.dumps([name, value]), flush=True)


def obey(scope):
    """Answers one line of standard input."""
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    record("answer", eval(line, scope))
    return True
