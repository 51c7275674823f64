"""Runs the suites, and prints their rows as Markdown tables."""

import contextlib
import importlib
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from harness.desktop import Desktop
from harness.user import User
from measure import Stage


def line(cells: Iterable[str], end: str = "") -> str:
    return f"| {' | '.join(cells)}{end} |"


def main(names: list[str]) -> int:
    known = sorted(path.stem for path in Path(__file__).with_name("suites").glob("*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"There is no suite {unknown.pop()}. The suites are: {', '.join(known)}.")
    all_hold, heads = True, ()
    for name in names or known:
        with Desktop((1600, 1000)) as desktop, contextlib.closing(User(desktop)) as user:
            with tempfile.TemporaryDirectory() as folder:
                for row in importlib.import_module(f"suites.{name}").rows(Stage(desktop, user, Path(folder))):
                    if heads != row.HEADS:
                        heads = row.HEADS
                        print(f"\n{line(heads)}\n{'|---' * len(heads)}|")
                    print(line(row.cells, "" if row.holds else ", **missed**"), flush=True)
                    all_hold &= row.holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
