# /// script
# requires-python = ">=3.11"
# dependencies = ["fashcast-db[spark]", "psutil"]
#
# [tool.uv]
# compile-bytecode = true
#
# [tool.uv.sources]
# fashcast-db = { path = "..", editable = true }
# ///
"""The driver's memory on Spark, with executors of their own, on simulated chains with more and more series."""

import argparse
import shutil
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from chain import simulate, write
from measuring import FASHCAST, measure, print_table
from scale import FILES, STORES

from fashcast_db import Project

SETTINGS = """
engine = "spark"
horizon = {horizon}
memory_limit = "1500MB"
spark.master = "local-cluster[2,1,4096]"
spark.options = {{ spark.executor.memory = "4g", spark.driver.memory = "1g" }}
"""


def driver(command: psutil.Process) -> list[psutil.Process]:
    """The command and its own JVM. The executors are that JVM's children."""
    return [command, *command.children()]


def kill_an_executor() -> None:
    processes = psutil.Process().children(recursive=True)
    executor = next(each for each in processes if "CoarseGrainedExecutorBackend" in " ".join(each.cmdline()))
    executor.kill()
    print("Killed an executor.", file=sys.stderr)


def forecast(folder: Path) -> list[tuple[object, ...]]:
    with Project(folder).connect() as warehouse:
        return warehouse.execute("""
            select sku, store, date, units::float, p10, p50, p90 from forecast.demand order by all
        """).fetchall()


def build_again_with_a_loss(folder: Path, after_seconds: float) -> None:
    again = folder.with_name("again")
    shutil.copytree(folder / "data", again / "data")
    shutil.copy(folder / "fashcast.toml", again)
    (killing := threading.Timer(after_seconds, kill_an_executor)).start()
    measure(FASHCAST, "build", "--project", again)
    if killing.is_alive():
        killing.cancel()
        sys.exit("The build ended before an executor was killed.")
    differing = sum(first != second for first, second in zip(forecast(folder), forecast(again), strict=True))
    print(f"With an executor killed midway, {differing:,} rows of forecast.demand differ.")


def main(sizes: list[int], days: int, horizon: int, kill: bool) -> None:
    rows = []
    for series in sizes:
        with TemporaryDirectory() as scratch, simulate(series, STORES, days) as chain:
            lines = write(chain, folder := Path(scratch, "chain"), FILES)["sales.parquet"]
            (folder / "fashcast.toml").write_text(SETTINGS.format(horizon=horizon))
            found = measure(FASHCAST, "build", "--project", folder, counted=driver)
            rows.append([f"{figure:,.0f}" for figure in (series, lines, found["seconds"], found["peak MB"])])
            print(*rows[-1], file=sys.stderr)
            if kill and series == sizes[0]:
                build_again_with_a_loss(folder, found["seconds"] / 2)
    print_table(["simulated series", "sales rows", "seconds", "driver's peak MB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("series", nargs="*", type=int, default=[30_000, 300_000], help="default: 30000 300000")
    parser.add_argument("--days", type=int, default=120, help="of history; default: 120")
    parser.add_argument("--horizon", type=int, default=7, help="default: 7")
    parser.add_argument("--kill", action="store_true", help="build the first size again, and kill an executor midway")
    arguments = parser.parse_args()
    main(arguments.series, arguments.days, arguments.horizon, arguments.kill)
