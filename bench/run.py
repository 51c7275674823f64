"""Runs the suites, and prints their rows as a Markdown table."""

import contextlib
import importlib
import sys
import tempfile
from pathlib import Path

from harness.desktop import Desktop
from harness.user import User
from measure import Row, Stage


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def line(row: Row) -> str:
    peers = ", ".join(f"{name} {figure(value, row.unit)}" for name, value in row.peers.items())
    ratio = f"{row.ratio:.1f}x" if row.ratio else ""
    target = f"{row.times_better:g}x" if row.times_better else figure(row.at_most, row.unit) if row.at_most else ""
    cells = [row.work, figure(row.ours, row.unit), peers, ratio, target + ("" if row.holds else ", **missed**")]
    return f"| {' | '.join(cells)} |"


def main(names: list[str]) -> int:
    known = sorted(path.stem for path in Path(__file__).with_name("suites").glob("*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"There is no suite {unknown.pop()}. The suites are: {', '.join(known)}.")
    print("| Work | deskgate | Peers | Ratio | Target |\n|---|---|---|---|---|")
    all_hold = True
    for name in names or known:
        with Desktop((1600, 1000)) as desktop, contextlib.closing(User(desktop)) as user:
            with tempfile.TemporaryDirectory() as folder:
                for row in importlib.import_module(f"suites.{name}").rows(Stage(desktop, user, Path(folder))):
                    print(line(row), flush=True)
                    all_hold &= row.holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
