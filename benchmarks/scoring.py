"""The error of a published forecast, worked out apart from fashcast's own evaluation."""

import sys
from pathlib import Path

import duckdb

from fashcast_db.quoting import literal

ERRORS = """
create macro pinball(miss, level) as greatest(level * miss, (level - 1) * miss);

select
    count(*) - count(units + p10 + p50 + p90) as missing,
    sum(abs(actual - p50)) / sum(actual) as wape,
    sum(pinball(actual - p10, 0.1) + pinball(actual - p50, 0.5) + pinball(actual - p90, 0.9))
        * 2 / 3 / sum(actual) as wql,
    sqrt(avg((actual - units) ** 2)) as rmse,
    avg((actual < p10)::integer) as "below p10",
    avg((actual > p90)::integer) as "above p90"
from actuals left join published.forecast.demand using (sku, store, date)
"""
NAIVE_ERRORS = "sum(abs(actual - naive)) / sum(actual) as wape, sqrt(avg((actual - naive) ** 2)) as rmse"


def score(folder: Path, actuals: Path) -> dict[str, float]:
    with duckdb.connect() as connection:
        connection.execute(f"attach {literal(folder / 'warehouse.duckdb')} as published (read_only)")
        connection.read_parquet(str(actuals)).create_view("actuals")
        errors = _figures(connection.sql(ERRORS))
    if missing := errors.pop("missing"):
        sys.exit(f"{folder.name} left {missing:,} rows without a forecast, so the errors cannot be compared.")
    return errors


def score_naive(actuals: Path) -> dict[str, float]:
    with duckdb.connect() as connection:
        return _figures(connection.read_parquet(str(actuals)).aggregate(NAIVE_ERRORS))


def _figures(row: duckdb.DuckDBPyRelation) -> dict[str, float]:
    return dict(zip(row.columns, row.fetchall()[0], strict=True))
