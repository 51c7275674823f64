"""Checks that includes point one way, and that the portable core stays portable."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from includes import includes_of

# A folder of src/ may include itself and the layers before its own.
LAYERS = [["base"], ["api"], ["gate", "reference", "setup"], ["mcp"], ["tools", "store", "procfs"],
          ["http", "platform", "terminal"], ["ui", "cli"], ["daemon"]]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}
CORE = {"base", "api", "gate", "setup", "tools", "mcp"}

# What the core may include is listed, so that nothing gets in by being forgotten.
STANDARD = r"[a-z_]+"
LIBRARIES = r"(boost|fmt|unicode|re2)/.*|sodium\.h"
POSIX = r"(dirent|fcntl|poll|pwd|spawn|unistd|sys/(stat|types|wait))\.h"
PORTABLE = re.compile(f"{STANDARD}|{LIBRARIES}|{POSIX}")
QT = re.compile(r"Q[A-Zt].*|q\w+\.h")


def faults_in(file: Path) -> Iterator[str]:
    folder = file.parts[1]
    if folder not in DEPTH:
        yield f"src/{folder} has no layer in scripts/lib/layering.py"
        return
    own, others = includes_of(file)
    for header in own:
        used = header.parts[1]
        allowed = used == folder or DEPTH.get(used, len(LAYERS)) < DEPTH[folder]
        if not allowed or (folder in CORE and used not in CORE):
            yield f"{folder} must not include {header}"
    for name in others:
        if folder in CORE and not PORTABLE.fullmatch(name):
            yield f"<{name}> is not portable"
        elif folder != "ui" and QT.fullmatch(name):
            yield f"<{name}> is Qt, which belongs in src/ui"


def main(files: list[Path]) -> int:
    product = [file for file in files if file.parts[0] == "src" and not file.stem.endswith("_test")]
    faults = [f"{file}: {fault}" for file in product for fault in faults_in(file)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
