# /// script
# requires-python = ">=3.11"
# dependencies = ["fashcast-db", "psutil", "tomli-w"]
#
# [tool.uv.sources]
# fashcast-db = { path = "..", editable = true }
# ///
"""Time, peak memory and error of fashcast and mlforecast, on a project's last horizon of sales."""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from holdout import hold_out
from scoring import score

from fashcast_db import Project
from fashcast_db.demo import write_demo
from fashcast_db.errors import FashcastError

PEER = Path(__file__).with_name("run_mlforecast.py")
SAMPLE_SECONDS = 0.05


def commands() -> dict[str, list[str]]:
    """Each takes a folder. They are installed and started once here, so that neither is timed doing that."""
    uv = os.environ.get("UV", "uv")
    subprocess.run([uv, "sync", "--quiet", "--compile-bytecode", "--script", PEER], check=True)
    peer_python = subprocess.check_output([uv, "python", "find", "--script", PEER], text=True).strip()
    fashcast = shutil.which("fashcast", path=Path(sys.executable).parent) or "fashcast"
    for python, modules in {sys.executable: "fashcast_db.cli, ibis, lightgbm", peer_python: "mlforecast"}.items():
        subprocess.run([python, "-c", f"import {modules}"], check=True)
    return {"fashcast": [fashcast, "build", "--project"], "mlforecast": [peer_python, str(PEER)]}


def measure(command: list[str], folder: Path) -> dict[str, float]:
    """Wall time, and the most memory that the process and its children held at once."""
    log, peak, started = folder / "log.txt", 0, time.perf_counter()
    with log.open("w") as output, psutil.Popen([*command, folder], stdout=output, stderr=output) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(f"{log.read_text()}\n{folder.name} failed with status {process.returncode}.")
    return {"seconds": time.perf_counter() - started, "peak MB": peak / 1e6}


def compare(project: Path | None, scratch: Path) -> None:
    if project is None:
        write_demo(scratch / "demo")
    print(project or "The demo (simulated data)")
    print(hold_out(Project(project or scratch / "demo"), scratch), f"{os.cpu_count()} cores.\n", flush=True)
    results = {}
    for name, command in commands().items():
        results[name] = measure(command, scratch / name) | score(scratch / name, scratch / "actuals.parquet")
    print(f"{'':<10}{'fashcast':>12}{'mlforecast':>12}{'ratio':>8}")
    for name, ours in results["fashcast"].items():
        theirs = results["mlforecast"][name]
        digits = {"seconds": 1, "peak MB": 0}.get(name, 3)
        print(f"{name:<10}{ours:>12,.{digits}f}{theirs:>12,.{digits}f}" + (f"{ours / theirs:>8.2f}" if theirs else ""))
    print("\nLower is better. A ratio below 1 favours fashcast.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", nargs="?", type=Path, help="a project folder (default: the demo)")
    try:
        with TemporaryDirectory() as scratch:
            compare(parser.parse_args().project, Path(scratch))
    except FashcastError as error:
        sys.exit(str(error))
