"""Times the example queries and the stored functions on a built project: `uv run benchmarks/queries.py PROJECT`."""

import argparse
import statistics
import time
from pathlib import Path

import duckdb

EXAMPLES = Path(__file__).resolve().parent.parent / "sql" / "examples"
RUNS = 5
CALLS = {
    "outlook()": "from outlook((select max(sku) from forecast.products where sku <> 'all'))",
    "sells_out_within()": "from sells_out_within(14)",
    "coverage()": "select coverage(actual, p10, p90) from evaluation.backtest",
    "pinball_loss()": "select pinball_loss(actual, p90, 0.9) from evaluation.backtest",
    **{
        f"{name}()": f"select {name}(actual, units) from evaluation.backtest"
        for name in ("wape", "bias", "mape", "mae", "mse", "rmse", "r2")
    },
}


def measure(warehouse: Path, query: str) -> tuple[int, float]:
    """The rows, and the median milliseconds. Each run has a new connection, so DuckDB has nothing cached."""
    times = []
    for _ in range(RUNS):
        with duckdb.connect(warehouse, read_only=True) as connection:
            started = time.perf_counter()
            rows = connection.execute(query).fetchall()
            times.append(1000 * (time.perf_counter() - started))
    return len(rows), statistics.median(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    warehouse = parser.parse_args().project / "warehouse.duckdb"
    for name, query in ({path.stem: path.read_text() for path in sorted(EXAMPLES.glob("*.sql"))} | CALLS).items():
        rows, milliseconds = measure(warehouse, query)
        print(f"{name:24}{rows:8,} rows{milliseconds:8.0f} ms")
