"""What a suite is given, and what it gives back."""

import contextlib
import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from harness.clients import Client
from harness.daemon import Daemon
from harness.desktop import Desktop
from harness.user import User
from ways import NAMES


def figure(value: float, unit: str = "") -> str:
    return (f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}").strip()


@dataclass
class Row:
    """Less is better. The target is a ratio to the best peer, or a ceiling on our own figure."""

    HEADS = ("Work", "deskgate", "Peers", "Ratio", "Target")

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

    @property
    def cells(self) -> list[str]:
        peers = ", ".join(f"{name} {figure(value, self.unit)}" for name, value in self.peers.items())
        ratio = f"{self.ratio:.1f}x" if self.ratio else ""
        ceiling = figure(self.at_most, self.unit) if self.at_most else ""
        target = f"{self.times_better:g}x" if self.times_better else ceiling
        return [self.work, figure(self.ours, self.unit), peers, ratio, target]


@dataclass
class Growth:
    """A tool's milliseconds by each way, on a usual input and on ten times as much."""

    HEADS = ("Tool", "Usual input", *NAMES, "Growth")
    # Ten, and room for caches and noise.
    MOST = 15

    tool: str
    input: str
    usual: list[float]
    tenfold: list[float]

    @property
    def factor(self) -> float:
        return statistics.median(large / small for small, large in zip(self.usual, self.tenfold))

    @property
    def holds(self) -> bool:
        return self.factor <= self.MOST

    @property
    def cells(self) -> list[str]:
        times = (f"{figure(small)} / {figure(large)}" for small, large in zip(self.usual, self.tenfold))
        return [f"`{self.tool}`", self.input, *times, f"{self.factor:.1f}x"]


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


def carded_ms(stage: Stage, work: Callable[[], object], answer: str = "Allow once") -> float:
    """All of a call but the time that its card is up: from its start to the card, and from the click on."""
    with ThreadPoolExecutor(1) as pool:
        start = time.perf_counter()
        call = pool.submit(work)
        assert stage.user.is_asked_by(call), f"The call raised no card: {call.result()}"
        to_card = time.perf_counter() - start
        if "Scroll to the end" in stage.user.read():
            stage.user.scroll_through()
        button = stage.user.button(answer).box.center
        start = time.perf_counter()
        stage.user.hands.click(*button)
        call.result()
        after = time.perf_counter() - start
    stage.user.wait_for_no_card()
    return 1000 * (to_card + after)
