"""Runs clang-tidy on the files given, a target at a time, and remembers by content what passed.

Nearly all of clang-tidy's time goes on the libraries' headers. So the files of a target are checked as one
translation unit, which reads those once. A batch whose files' private names collide is split.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from includes import with_own_headers

TIDY = "clang-tidy-19"
TOP = Path.cwd()
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "deskgate-lint"
SETUP = subprocess.check_output([TIDY, "--version"]) + Path(".clang-tidy").read_bytes() + Path(__file__).read_bytes()

Flags = tuple[str, ...]


def batches_of(files: list[Path]) -> dict[tuple[str, Flags], list[Path]]:
    """The sources by target. A header stands for the sources beside it."""
    folders = {file.parent for file in files if file.suffix == ".h"}
    batches = defaultdict(list)
    unbuilt = {file for file in files if file.suffix == ".cpp"}
    for entry in json.loads(Path("build/check/compile_commands.json").read_text()):
        source = Path(entry["file"]).relative_to(TOP)
        if source in unbuilt or (source.parent in folders and source not in files):
            unbuilt.discard(source)
            words = shlex.split(entry["command"])
            output = words.index("-o")
            batches[words[output + 1].split(".dir/")[0], tuple(words[1:output])].append(source)
    if unbuilt:
        sys.exit(f"No target builds {', '.join(map(str, sorted(unbuilt)))}.")
    return batches


def mark_of(source: Path, flags: Flags) -> Path:
    digest = hashlib.sha256(SETUP + " ".join(flags).replace(str(TOP), "").encode())
    for file in sorted(with_own_headers([source])):
        digest.update(bytes(file) + hashlib.sha256(file.read_bytes()).digest())
    return PASSED / digest.hexdigest()


def check(sources: list[Path], flags: Flags) -> bool:
    marks = [mark_of(source, flags) for source in sources]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as batch:
        batch.writelines(f'#include "{TOP / source}"  // NOLINT(bugprone-suspicious-include)\n' for source in sources)
        batch.flush()
        # The compilers report warnings, on each file by itself.
        run = subprocess.run([TIDY, "--quiet", "--config-file=.clang-tidy", batch.name, "--", *flags, "-w"],
                             capture_output=True, text=True)
    if run.returncode == 0:
        for mark in marks:
            mark.touch()
        return True
    if len(sources) > 1 and "[clang-diagnostic-error]" in run.stdout:
        half = len(sources) // 2
        return all([check(sources[:half], flags), check(sources[half:], flags)])
    print(run.stdout.replace(f"{TOP}/", "") or run.stderr, flush=True)
    return False


def main(files: list[Path]) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    jobs = []
    for (_, flags), sources in batches_of(files).items():
        if due := [source for source in sources if not mark_of(source, flags).exists()]:
            jobs.append((due, flags))
    jobs.sort(key=lambda job: -len(job[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda job: check(*job), jobs))) else 1


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
