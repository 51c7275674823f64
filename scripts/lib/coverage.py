"""Runs the unit tests of some folders, and fails if they miss a line in them."""

import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

COVERED = ["src/base", "src/api", "src/gate", "src/setup", "src/tools", "src/mcp", "src/store"]
# The routes and the client. The sockets under them are tested end to end.
COVERED += [f"src/http/{name}.cpp" for name in ("address", "admission", "client", "endpoint", "management",
                                                "mcp_endpoint", "message", "routes")]
BUILD = Path("build/check")


def target_of(folder: Path) -> str:
    return "_".join(folder.parts[1:])


def count_lines(binary: Path, profile: Path, counts: dict[Path, Counter[int]]) -> None:
    report = subprocess.run(["llvm-cov-19", "export", "--format=lcov", "--skip-functions", "--skip-branches",
                             "--ignore-filename-regex=/usr/include/", f"--instr-profile={profile}", binary],
                            check=True, capture_output=True, text=True).stdout
    for line in report.splitlines():
        if line.startswith("SF:"):
            # A file from the compiler's cache names the checkout in which it was first compiled.
            lines = counts[Path("src", line.rpartition("/src/")[2])]
        elif line.startswith("DA:"):
            number, count = line[3:].split(",")
            lines[int(number)] += int(count)


def measure(folders: list[Path]) -> dict[Path, Counter[int]]:
    # Every source counts, also one that no test links.
    objects = [BUILD / folder / f"CMakeFiles/{target_of(folder)}.dir/{source.name}.o" for folder in folders
               for source in folder.glob("*.cpp") if not source.stem.endswith("_test") and source.stem != "main"]
    tests = [BUILD / folder / f"{target_of(folder)}_test" for folder in folders if any(folder.glob("*_test.cpp"))]
    targets = [file.relative_to(BUILD) for file in objects + tests]
    subprocess.run(["ninja", "-C", BUILD, f"-j{len(os.sched_getaffinity(0))}", *targets], check=True)
    counts: dict[Path, Counter[int]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        for test in tests:
            environment = os.environ | {"LLVM_PROFILE_FILE": f"{scratch}/%p.profraw"}
            subprocess.run([test.resolve(), "--gtest_brief=1"], env=environment, cwd=test.parent, check=True)
        profile = Path(scratch, "all.profdata")
        subprocess.run(["llvm-profdata-19", "merge", "-o", profile, *Path(scratch).glob("*.profraw")], check=True)
        for binary in objects + tests:
            count_lines(binary, profile, counts)
    return counts


def main(paths: list[Path]) -> int:
    folders = {path.parent for path in paths if path.is_file()}
    folders |= {found.parent for path in paths for found in path.rglob("CMakeLists.txt")}
    if not folders:
        sys.exit(f"There is no library in {', '.join(map(str, paths))}.")
    missed = total = 0
    for file, lines in sorted(measure(sorted(folders)).items()):
        if file.stem.endswith("_test") or not any(file.is_relative_to(path) for path in paths):
            continue
        total += len(lines)
        text = file.read_text().splitlines()
        for number in sorted(number for number, count in lines.items() if count == 0):
            missed += 1
            print(f"{file}:{number}: missed: {text[number - 1].strip()}")
    print(f"{total - missed} of {total} lines covered")
    return 0 if total > 0 and missed == 0 else 1


if __name__ == "__main__":
    try:
        sys.exit(main([Path(name) for name in sys.argv[1:] or COVERED]))
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed. {failure.stderr or ''}")
