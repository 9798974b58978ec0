"""Finds what Spark would refuse in a query, or work out otherwise. DuckDB's own parser and binder read it."""

import json

from duckdb import DuckDBPyConnection

from fashcast_db.quoting import literal
from fashcast_db.spark.portability import calls, clauses, types
from fashcast_db.spark.portability.calls import PORTABLE

__all__ = ["PORTABLE", "faults_of"]


def faults_of(connection: DuckDBPyConnection, select: str) -> list[str]:
    """Each with its portable form. Those that depend on types are found only where the query's inputs exist."""
    trees = f"select json_serialize_sql({literal(select)}), json_serialize_plan({literal(select)}, optimize := false)"
    [(parsed, bound)] = (map(json.loads, row) for row in connection.execute(trees).fetchall())
    found = [*clauses.faults(parsed), *calls.faults(parsed), *types.faults(bound)]
    return [f"{what} is not the same on Spark. {fix}." for what, fix in dict.fromkeys(found)]
