"""What a suite is given, and what it gives back."""

import contextlib
import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.clients import Client
from harness.daemon import Daemon
from harness.desktop import Desktop
from harness.user import User


@dataclass
class Row:
    """Less is better. The target is a ratio to the best peer, or a ceiling on our own figure."""

    work: str
    ours: float
    peers: dict[str, float] = field(default_factory=dict)
    times_better: float | None = None
    at_most: float | None = None
    unit: str = "ms"

    @property
    def ratio(self) -> float | None:
        return min(self.peers.values()) / self.ours if self.peers else None

    @property
    def holds(self) -> bool:
        fast_enough = self.times_better is None or (self.ratio or 0) >= self.times_better
        return fast_enough and (self.at_most is None or self.ours <= self.at_most)


@dataclass
class Stage:
    desktop: Desktop
    user: User
    # An empty folder of the suite's own.
    folder: Path
    _numbers: Iterator[int] = field(default_factory=itertools.count)

    @contextlib.contextmanager
    def agent(self, config: str = "", env: dict[str, str] | None = None) -> Iterator[tuple[Daemon, Client]]:
        """A new daemon on the desktop, and a client of it through `deskgate mcp`."""
        root = self.folder / f"daemon{next(self._numbers)}"
        with Daemon(root, self.desktop.env | (env or {}), config) as daemon:
            with Client(daemon, daemon.token("bench")) as client:
                yield daemon, client


def median_ms(work: Callable[[], object], runs: int = 9) -> float:
    """After one run that does not count."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:])
