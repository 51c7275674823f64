"""Search, indexing and summaries, beside fd, plocate and pdftotext."""

import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import documents as made
from harness.clients import Client
from harness.daemon import Daemon
from measure import Row, Stage, median_ms

WORDS = "report budget holiday draft notes photo letter meeting summary contract plan design backup".split()


def folder_of(daemon: Daemon) -> Path:
    (daemon.home / "Documents").mkdir()
    return daemon.home / "Documents"


def wait_for_index(agent: Client) -> dict:
    while (result := agent.call("search_files", limit=1).structured)["indexing"]:
        time.sleep(0.05)
    return result


def index_ms(stage: Stage, agent: Client) -> float:
    """From the click on Accept until the index is whole."""
    call = agent.start("search_files")
    button = stage.user.button("Accept")
    start = time.perf_counter()
    stage.user.hands.click(*button.box.center)
    call.result()
    wait_for_index(agent)
    return 1000 * (time.perf_counter() - start)


def lines_of(*command: str | Path) -> int:
    return subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n")


def search(stage: Stage) -> Iterator[Row]:
    with stage.agent() as (daemon, agent):
        root, choice = folder_of(daemon), random.Random(1).choice
        for number in range(5000):
            folder = root / f"{number // 100}/{number}"
            folder.mkdir(parents=True)
            # Links are much quicker to make than files, and all three tools list them alike.
            first = folder / f"{number}.dat"
            first.touch()
            for file in range(99):
                word = "quartz" if file == 0 and number % 100 == 0 else choice(WORDS)
                os.link(first, f"{folder}/{word} {choice(WORDS)} {number}-{file}.dat")
        database = stage.folder / "plocate.db"
        subprocess.run(["updatedb", "-l0", "-U", root, "-o", database, "--prunepaths=", "--prunefs="], check=True)
        index_ms(stage, agent)
        for work, word in [("a rare word", "quartz"), ("a common word", "holiday")]:
            fd, plocate = ("fdfind", "-iF", word, root), ("plocate", "-ib", "-d", database, word)
            assert agent.call("search_files", query=word).structured["count"] == lines_of(*fd) == lines_of(*plocate)
            ours = median_ms(lambda: agent.call("search_files", query=word), 21)
            yield Row(f"`search_files`, {work} in 500,000 files", ours, {"fd": median_ms(lambda: lines_of(*fd), 3)}, 20)
            yield Row("The same search", ours, {"plocate": median_ms(lambda: lines_of(*plocate), 5)}, 1)
    shutil.rmtree(root)


def first_index(stage: Stage) -> Iterator[Row]:
    with stage.agent() as (daemon, agent):
        root = folder_of(daemon)
        page = "\n".join([" ".join(WORDS[:9])] * 45)
        for number in range(400):
            (root / f"{number}.pdf").write_bytes(made.pdf(made.receipt(f"{number + 1}.00"), page, page))
        loop = 'for file in *.pdf; do pdftotext "$file" - > /dev/null; done'
        peer = median_ms(lambda: subprocess.run(["bash", "-c", loop], cwd=root, check=True), 1)
        ours = index_ms(stage, agent)
        assert agent.call("spending").structured["count"] == 400
        yield Row("First indexing of 400 text PDFs", ours, {"pdftotext": peer}, 1.5)


def summaries(stage: Stage) -> Iterator[Row]:
    with stage.agent() as (daemon, agent):
        root = folder_of(daemon)
        for number in range(10_000):
            day = f"{2015 + number % 10}-{1 + number % 12:02}-{1 + number % 28:02}"
            other = [f"Lease\nTenant: A\nEnd date: {day}", f"Form W-2\nTax year {day[:4]}\nEmployer: Acme"]
            text = other[number % 10] if number % 10 < 2 else made.receipt(f"{number}.50", day)
            (root / f"{number}.txt").write_text(text)
        index_ms(stage, agent)
        for tool, count in [("life_admin", 1000), ("spending", 8000), ("tax_papers", 1000)]:
            assert agent.call(tool).structured["count"] == count
            yield Row(f"`{tool}` on 10,000 papers", median_ms(lambda: agent.call(tool)), at_most=50)


def rows(stage: Stage) -> Iterator[Row]:
    for part in (search, first_index, summaries):
        yield from part(stage)
