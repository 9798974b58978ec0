# /// script
# requires-python = ">=3.11"
# dependencies = ["fashcast-db", "psutil"]
#
# [tool.uv]
# compile-bytecode = true
#
# [tool.uv.sources]
# fashcast-db = { path = "..", editable = true }
# ///
"""Time and peak memory of a first build, on simulated chains with more and more sparse daily series."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from chain import simulate, write
from measuring import FASHCAST, measure

from fashcast_db import Project

STORES, DAYS, HORIZON = 100, 730, 28
SLOWEST = 12
FILES = {
    "products.parquet": "select sku, style, size, category from products(0)",
    "stores.parquet": "select store, city from stores",
    "plan.parquet": f"select date, sku, price, promo from offers where day < {DAYS + HORIZON}",
    "sales.parquet": "from sales(0)",
}


def build(folder: Path, series: int, memory_limit: str | None) -> dict[str, float]:
    with simulate(series, STORES, DAYS) as chain:
        rows = write(chain, folder, FILES)["sales.parquet"]
    (folder / "fashcast.toml").write_text(f'memory_limit = "{memory_limit}"' if memory_limit else "")
    before = os.times()
    figures = measure(FASHCAST, "build", "--project", folder)
    after = os.times()
    with Project(folder).connect() as warehouse:
        print(f"The slowest models at {series:,} series. They run side by side, so their times overlap.")
        print(warehouse.sql(f"select name, rows, seconds from meta.models order by seconds desc limit {SLOWEST}"))
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return {"series": series, "sales rows": rows, "CPU seconds": cpu} | figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("series", nargs="*", type=int, default=[30_000, 300_000], help="default: 30000 300000")
    parser.add_argument("--memory-limit", help="the setting memory_limit, such as 2GB")
    arguments, results = parser.parse_args(), []
    for series in arguments.series:
        with TemporaryDirectory() as scratch:
            results.append(build(Path(scratch), series, arguments.memory_limit))
    print(f"Simulated data, {os.cpu_count()} cores. In brackets: the ratio to the first column.")
    for name, first in results[0].items():
        print(f"{name:<12}" + "".join(f"{result[name]:>14,.0f} ({result[name] / first:4.1f})" for result in results))
