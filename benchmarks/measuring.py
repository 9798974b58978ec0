"""Times a whole process from outside, and prints figures as Markdown."""

import contextlib
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile

import psutil

FASHCAST = Path(sys.executable).with_name("fashcast")
SAMPLE_SECONDS = 0.05


def warm_up(python: str = sys.executable, modules: str = "fashcast_db.cli.app, ibis, lightgbm") -> None:
    """Imports once, so that no timed process is the first to read its libraries from disk."""
    subprocess.run([python, "-c", f"import {modules}"], check=True)


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def measure(
    *command: str | Path, counted: Callable[[psutil.Process], list[psutil.Process]] = family
) -> dict[str, float]:
    """Wall time, and the most memory that the `counted` processes held at once."""
    samples, ended = [0], threading.Event()

    def sample(process: psutil.Process) -> None:
        while not ended.wait(SAMPLE_SECONDS):
            with contextlib.suppress(psutil.Error):
                samples.append(sum(member.memory_info().rss for member in counted(process)))

    with TemporaryFile("w+", encoding="utf-8") as log:
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            threading.Thread(target=sample, args=[psutil.Process(process.pid)], daemon=True).start()
            process.wait()
        seconds = time.perf_counter() - started
        ended.set()
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()}\n{' '.join(map(str, command))} failed with status {process.returncode}.")
    return {"seconds": seconds, "peak MB": max(samples) / 1e6}


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
