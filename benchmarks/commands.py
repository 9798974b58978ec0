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
"""Times everything that a user waits for, each as a process of its own, on a small and a large simulated chain."""

import argparse
import math
import os
import shutil
import sys
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from chain import SIZES, simulate, write
from duckdb import DuckDBPyConnection
from measuring import FASHCAST, measure, print_table, warm_up
from queries import CALLS

from fashcast_db.pipeline import STORED_FUNCTIONS
from fashcast_db.quoting import literal

DAYS = 365  # they end on a Monday, so one more completes no week
FEATURE = "features.price"
COLD, COLD_BY_WEEK = "`build`, cold", "`build`, cold, by week"
FILES = {
    "sales.csv": "from released_sales(0)",
    "products.csv": f"from catalogue({SIZES})",
    "stores.csv": "select store, city from stores",
    "plan.csv": "select date, sku, price, promo from offers",
    "stock.csv": "from stock(1)",
    "deliveries.csv": "from deliveries()",
    "scenarios.csv": "from scenarios(1)",
}
CHANGES = {
    "`build` after adding launches": {"products.csv": f"from catalogue({5 * SIZES})"},
    "`build` after a new stock file": {"stock.csv": "from stock(2)"},
    "`build` after a new scenario": {"scenarios.csv": "from scenarios(2)"},
}
PYTHON = {
    "`Project.build()`, nothing changed": "build()",
    "`Project.table().execute()`": "table('forecast.demand').execute()",
}
DIFFERING = """
select count(*) from (
    (from nightly.forecast.demand except all from clean.forecast.demand)
    union all (from clean.forecast.demand except all from nightly.forecast.demand)
)
"""

Steps = Iterator[tuple[str, float]]


def fashcast(project: Path, *arguments: str | Path) -> float:
    return measure(FASHCAST, *arguments, "--project", project)["seconds"]


def fresh(chain: DuckDBPyConnection, project: Path, settings: str = "") -> Path:
    write(chain, project, FILES)
    (project / "fashcast.toml").write_text(f'country = "DE"\n{settings}\n', encoding="utf-8")
    return project


def starting(project: Path) -> Steps:
    yield "`--help`", measure(FASHCAST, "--help")["seconds"]
    yield "`init` from CSV", fashcast(project.with_name("started"), "init", "--sales", project / "data/sales.csv")
    for arguments in (["check"], ["preview", FEATURE]):
        yield f"`{' '.join(arguments)}`, cold", fashcast(project, *arguments)
        shutil.rmtree(project / ".fashcast")
    yield COLD, fashcast(project, "build")
    yield "`build`, nothing changed", fashcast(project, "build")


def reading(project: Path) -> Steps:
    yield "`query`", fashcast(project, "query", "from forecast.demand order by units desc limit 10")
    yield "`show`", fashcast(project, "show")
    yield f"`show {FEATURE}`", fashcast(project, "show", FEATURE)
    yield "`report`", fashcast(project, "report")
    yield "`publish` to Parquet", fashcast(project, "publish", project.with_name("published"))
    for step, call in PYTHON.items():
        code = f"import sys, fashcast_db; fashcast_db.Project(sys.argv[1]).{call}"
        yield step, measure(sys.executable, "-c", code, project)["seconds"]
    for call in sorted(f"{path.stem}()" for path in STORED_FUNCTIONS.glob("*.sql")):
        yield f"`query` of `{call}`", fashcast(project, "query", CALLS[call])


def nightly(chain: DuckDBPyConnection, project: Path, verify: bool) -> float:
    write(chain, project, {"sales.csv": "from released_sales(1)"})
    seconds = fashcast(project, "build")
    if verify:
        clean = project.with_name(f"{project.name}_clean")
        shutil.copytree(project / "data", clean / "data")
        shutil.copy(project / "fashcast.toml", clean)
        fashcast(clean, "build")
        with duckdb.connect() as connection:
            for name, folder in {"nightly": project, "clean": clean}.items():
                connection.execute(f"attach {literal(folder / 'warehouse.duckdb')} as {name} (read_only)")
            [(differing,)] = connection.execute(DIFFERING).fetchall()
        if differing:
            sys.exit(f"{project.name}: {differing:,} rows of forecast.demand are in only the nightly or a clean build.")
    return seconds


def changing(chain: DuckDBPyConnection, project: Path) -> Steps:
    for step, files in CHANGES.items():
        write(chain, project, files)
        yield step, fashcast(project, "build")
    yield f"`edit {FEATURE}`", fashcast(project, "edit", FEATURE)
    [model] = project.glob("models/features/*.sql")
    lines = model.read_text(encoding="utf-8").splitlines()
    header = list(takewhile(lambda line: line.startswith("--"), lines))
    edited = [*header, "", "select *, ln(price) as log_price from (", *lines[len(header) :], ")"]
    model.write_text("\n".join(edited), encoding="utf-8")
    yield "`build` after adding a column to it", fashcast(project, "build")


def steps(series: int, verify: bool, thorough: bool) -> Steps:
    with TemporaryDirectory() as scratch, simulate(series, math.isqrt(series // 4) or 1, DAYS) as chain:
        project = fresh(chain, Path(scratch, "by_day"))
        yield from starting(project)
        yield from reading(project)
        yield "`build` with one more day", nightly(chain, project, verify)
        yield from changing(chain, project)
        if thorough:
            project = fresh(chain, Path(scratch, "thorough"), 'preset = "thorough"')
            yield "`build`, cold, thorough preset", fashcast(project, "build")
        project = fresh(chain, Path(scratch, "by_week"), 'grain = "week"')
        yield COLD_BY_WEEK, fashcast(project, "build")
        yield "`build` with one more day, by week", nightly(chain, project, verify)


def cells(step: str, seconds: dict[str, float]) -> list[str]:
    cold = seconds[COLD_BY_WEEK if step.endswith("by week") else COLD]
    return [f"{seconds[step]:.2f}", f"{seconds[step] / cold:.2f}"]


def main(sizes: list[int], verify: bool, thorough: bool) -> None:
    warm_up()
    results: dict[int, dict[str, float]] = {series: {} for series in sizes}
    for series, timed in results.items():
        for step, seconds in steps(series, verify, thorough):
            print(f"{series:,} series: {step} took {seconds:.2f} s", file=sys.stderr)
            timed[step] = seconds
    header = [title for series in results for title in (f"seconds at {series:,} series", "over a cold build")]
    rows = [[step, *(cell for timed in results.values() for cell in cells(step, timed))] for step in results[sizes[0]]]
    print_table(["step", *header], rows)
    print(f"\nSimulated data, {os.cpu_count()} cores. Each ratio is to the cold build of the same grain.")
    if verify:
        print("After each nightly build, forecast.demand equalled that of a clean build.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("series", nargs="*", type=int, default=[200, 10_000], help="roughly; default: 200 10000")
    parser.add_argument("--verify", action="store_true", help="compare each nightly forecast with a clean build's")
    parser.add_argument("--thorough", action="store_true", help="also time the thorough preset")
    arguments = parser.parse_args()
    main(arguments.series, arguments.verify, arguments.thorough)
