"""What a C++ file includes. Paths are relative to the top of the checkout."""

import functools
import re
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)


@functools.cache
def includes_of(file: Path) -> tuple[list[Path], list[str]]:
    """The project's own headers, and the names of all others."""
    own, others = [], []
    for _, name in INCLUDE.findall(file.read_text()):
        found = [folder / name for folder in (Path("src"), Path("tests"), file.parent) if (folder / name).is_file()]
        if found:
            own.append(found[0])
        else:
            others.append(name)
    return own, others


def with_own_headers(files: list[Path]) -> set[Path]:
    seen: set[Path] = set()
    waiting = list(files)
    while waiting:
        file = waiting.pop()
        if file not in seen:
            seen.add(file)
            waiting += includes_of(file)[0]
    return seen
