"""Times reading simulated sales, against the libraries that do the parsing alone.

python benchmarks/staging.py [--lines 10000000] [--rows 200000] [--stamps]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from openpyxl import Workbook
from python_calamine import CalamineWorkbook

from fashcast_db import Project
from fashcast_db.quoting import literal

COLUMNS = ["date", "sku", "store", "units", "price"]


def sales(lines: int, stamps: bool) -> str:
    """Till lines in order of date: two years, 2,000 products of which some sell far more, and 50 stores."""
    day = f"date '2023-01-02' + (line * 728 // {lines})::integer"
    return f"""
        select
            {f"{day} + to_seconds(32400 + (hash(line, 0) % 39600)::integer)" if stamps else day} as date,
            format('SKU-{{:05d}}', product) as sku,
            format('Store {{}}', hash(line, 2) % 50) as store,
            (1 + hash(line, 3) % 3)::integer as units,
            (9.95 + product % 90)::double as price
        from (
            select range as line, floor(2000 * pow(hash(range, 1) % 10000 / 10000, 3))::integer as product
            from range({lines})
        )
    """


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of all processors."""
    clock, processors = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processors


def run(project: Path, *models: str) -> None:
    with Project(project).runner() as runner:
        runner.run(models)


def compare(project: Path, name: str, alone: Callable[[], object]) -> None:
    """Each model is made from the file, in a new work database. Its time includes the checksum and the audits."""
    base = timed(alone)
    print(f"{name:<32}{base[0]:7.2f} s{'':9}{base[1]:7.2f} s of CPU")
    run(project)  # parses the models' templates, which a project does once
    for model in ("sources.sales", "staging.sales"):
        (project / ".fashcast" / "work.duckdb").unlink()
        clock, processors = timed(partial(run, project, model))
        print(f"  {model:<30}{clock:7.2f} s{clock / base[0]:7.2f}x {processors:7.2f} s{processors / base[1]:7.2f}x")


def csv_file(project: Path, lines: int, stamps: bool) -> None:
    path = literal(project / "data" / "sales.csv")
    duckdb.execute(f"copy ({sales(lines, stamps)}) to {path}")
    types = dict(
        zip(COLUMNS, ["timestamp" if stamps else "date", "varchar", "varchar", "double", "double"], strict=True)
    )

    def alone() -> None:
        with duckdb.connect(project / "alone.duckdb") as connection:
            connection.execute(f"create table sales as from read_csv({path}, header = true, columns = {types})")

    compare(project, f"read_csv, {lines:,} lines", alone)


def workbook(project: Path, rows: int, stamps: bool) -> None:
    path, book = project / "data" / "sales.xlsx", Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [COLUMNS, *duckdb.execute(sales(rows, stamps)).fetchall()]:
        sheet.append(row)
    book.save(path)

    def alone() -> None:
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()

    compare(project, f"python-calamine, {rows:,} rows", alone)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000_000, help="of the CSV file; 0 skips it")
    parser.add_argument("--rows", type=int, default=200_000, help="of the workbook; 0 skips it")
    parser.add_argument("--stamps", action="store_true", help="write time stamps instead of dates")
    options = parser.parse_args()
    for case, size in ((csv_file, options.lines), (workbook, options.rows)):
        if size:
            with TemporaryDirectory() as folder:
                Path(folder, "data").mkdir()
                case(Path(folder), size, options.stamps)


if __name__ == "__main__":
    main()
