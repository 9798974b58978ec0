"""DuckDB's trees of a query, as it gives them in JSON."""

from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]
Fault = tuple[str, str]  # what is not portable, and what to do instead

_UNITS = ("minute", "hour", "day", "week", "month", "quarter", "year")


def nodes(tree: object, *, subqueries: bool = True) -> Iterator[Node]:
    """Without what a table function is given, or the calls that the parser makes of an interval."""
    if isinstance(tree, dict):
        yield tree
        if tree.get("type") == "TABLE_FUNCTION" or is_interval(tree) or (not subqueries and "subquery" in tree):
            return
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(child, subqueries=subqueries)


def is_interval(node: Node) -> bool:
    return node.get("function_name") in [f"to_{unit}s" for unit in _UNITS]
