"""Spark for the tests, and how its rows are compared with DuckDB's."""

import os
import shutil
from contextlib import contextmanager

import pytest

from fashcast_db.quoting import identifier
from fashcast_db.settings import Settings
from fashcast_db.spark.cluster import Cluster

# Hundreds of tiny jobs, none of which runs long enough to repay compiling or many partitions.
FOR_LITTLE_DATA = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.buffer.pageSize": "2m",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.cache.maxEntries": "5000",
}


def require_java():
    if not shutil.which("java"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Java is not installed")


@contextmanager
def running_spark(folder, master="local[2]", **options):
    require_java()
    cluster = Cluster(Settings(spark={"master": master, "options": FOR_LITTLE_DATA | options}), folder, None)
    try:
        yield cluster.shared
    finally:
        cluster.close()


def differences(connection, first, second):
    """Up to three rows in which two queries differ by more than rounding.

    Rows are matched on every column that is no fraction. Where several are alike in those, their fractions are sorted.
    """
    types = {name: kind for name, kind, *_ in connection.sql(f"describe ({first}\n)").fetchall()}
    assert list(types) == connection.sql(second).columns
    fractions = [identifier(name) for name, kind in types.items() if kind in ("FLOAT", "DOUBLE")]
    exact = [
        (f"list_sort({identifier(name)})" if kind.endswith("[]") else identifier(name)) + "::varchar"
        for name, kind in types.items()
        if identifier(name) not in fractions
    ]
    lists = "".join(f", list_sort(list({name}::double)) as {name}" for name in fractions)
    sides = [
        f"select hash({', '.join([*exact, '0'])}) as key, count(*) as copies {lists} from ({query}\n) group by 1"
        for query in (first, second)
    ]
    # Many models round to 1/65536, so that their sums are exact.
    is_near = "a is not distinct from b or abs(a - b) <= 1e-4 * abs(a) + 1 / 32768 and isfinite(a - b)"
    alike = "".join(
        f" and list_bool_and(list_transform(list_zip(one.{name}, other.{name}), lambda pair: "
        f"coalesce(near(pair[1], pair[2]), false)))"
        for name in fractions
    )
    connection.execute(f"create or replace temp macro near(a, b) as {is_near}")
    return connection.sql(f"""
        select one, other from ({sides[0]}) as one full join ({sides[1]}) as other using (key)
        where not coalesce(one.copies = other.copies {alike}, false) limit 3
    """).fetchall()
