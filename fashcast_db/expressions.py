"""The SQL in a source's settings. DuckDB parses it, and its names are then matched with the file's headers."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import duckdb

from fashcast_db.quoting import literal


def names_in(expression: str) -> list[str]:
    """The columns that it names. A ValueError says why it is not one expression."""
    return [node["column_names"][0] for node in _references(json.loads(_parse(expression)))]


def renamed(expression: str, names: Mapping[str, str]) -> str:
    tree = json.loads(_parse(expression))
    for node in _references(tree):
        node["column_names"][0] = names.get(node["column_names"][0], node["column_names"][0])
    return "(" + _call("json_deserialize_sql", json.dumps(tree)).removeprefix("SELECT ") + ")"


@cache
def _parse(expression: str) -> str:
    text = _call("json_serialize_sql", f"select ({expression}\n)")
    tree = json.loads(text)
    if tree["error"]:
        raise ValueError(f"It is not an SQL expression: {tree['error_message']}.")
    [first, *others] = (statement["node"] for statement in tree["statements"])
    if others or len(first.get("select_list", ())) != 1 or first["from_table"]["type"] != "EMPTY":
        raise ValueError("Write one SQL expression.")
    return text


def _call(function: str, argument: str) -> str:
    with duckdb.connect() as connection:
        [(result,)] = connection.execute(f"select {function}({literal(argument)})").fetchall()
    return str(result)


def _references(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and node.get("class") == "COLUMN_REF":
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _references(child)
