"""What the tests of load and faults share. `scripts/stress` runs them at full size."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

FULL = os.environ.get("STRESS") == "full"


def sized(quick, full):
    return full if FULL else quick


@dataclass(frozen=True)
class Footprint:
    megabytes: float
    threads: int
    descriptors: int

    @classmethod
    def of(cls, pid):
        resident = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        return cls(round(resident / 1024, 1), *(len(os.listdir(f"/proc/{pid}/{name}")) for name in ("task", "fd")))


def processor_seconds(pid):
    """Of the threads that live now, to the nanosecond."""
    return sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
