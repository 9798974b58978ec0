"""What is portable for some types and not for others. It reads the plan, in which DuckDB has worked them out."""

import re
from collections.abc import Iterator

from fashcast_db.spark.portability.trees import Fault, Node, nodes

_INTEGER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
_FRACTIONS = ("FLOAT", "DOUBLE", "DECIMAL")
_ROUNDING = ("round", "floor", "ceil", "trunc")


def faults(plan: Node) -> Iterator[Fault]:
    for node in nodes(plan):
        match node:
            case {"expression_class": "BOUND_CAST", "child": value}:
                yield from _of_cast(value, _type_of(node))
            case {"name": "-", "children": [first, second]} if _type_of(first) == _type_of(second) == "DATE":
                yield "A date minus a date", "Write {{ days_between('earlier', 'later') }}"
            case {"name": "//"} if _type_of(node) in _FRACTIONS:
                yield "// of fractions", "Write floor(a / b)"
            case {"name": "median" | "quantile_cont", "children": [value, *_]} if not _is_plain_number(value):
                yield "A median or percentile of decimals, dates or text", "Cast the value to double"
            case {"expression_class": "BOUND_COMPARISON" | "BOUND_BETWEEN" | "BOUND_OPERATOR"} if _narrows(node):
                yield "A float compared with a decimal", "Cast the float to double"


def _of_cast(value: Node, target: str) -> Iterator[Fault]:
    source, is_integer = _type_of(value), _INTEGER.fullmatch(target)
    if is_integer and source in _FRACTIONS and not _is_whole(value):
        yield "A cast of a fraction to an integer", "Write cast(round(value) as integer), or use floor()"
    elif target == "DECIMAL" and source in ("FLOAT", "DOUBLE"):
        yield "A cast of a fraction to a decimal", "Write round(value, 2)"
    elif source == "VARCHAR" and "value" not in value:
        if is_integer and not _is_hexadecimal(value):
            yield "A cast of text to an integer", "Write cast(round(cast(text as double)) as integer)"
        elif target.startswith(("DATE", "TIME")):
            yield "A cast of text to a date", "Write make_date(), or read it as a date in its source"


def _type_of(value: Node) -> str:
    if "else_expr" in value:
        return _type_of(value["else_expr"])
    return str((value.get("return_type") or value.get("value", {}).get("type", {})).get("id"))


def _is_plain_number(value: Node) -> bool:
    return _type_of(value) in ("FLOAT", "DOUBLE") or bool(_INTEGER.fullmatch(_type_of(value)))


def _is_hexadecimal(text: Node) -> bool:
    """As in the macro text_hash."""
    return any(node.get("value") == "0x" for node in nodes(text))


def _narrows(comparison: Node) -> bool:
    """DuckDB rounds the decimal to single precision, where Spark widens the float."""
    sides = [*comparison.get("children", ()), *(comparison.get(side) for side in ("left", "right", "lower", "upper"))]
    is_comparison = comparison["type"].startswith("COMPARE")
    casts = [side for side in sides if side and side["expression_class"] == "BOUND_CAST"]
    return is_comparison and any((_type_of(cast["child"]), _type_of(cast)) == ("DECIMAL", "FLOAT") for cast in casts)


def _is_whole(value: Node) -> bool:
    """Whatever its type."""
    match value:
        case {"expression_class": "BOUND_CAST", "child": inner}:
            return _is_whole(inner)
        case {"case_checks": checks, "else_expr": otherwise}:
            return all(map(_is_whole, [otherwise, *(check["then_expr"] for check in checks)]))
        case {"value": {"is_null": True}}:
            return True
        case {"name": name, "children": [_]} if name in _ROUNDING:
            return True
        case {"name": "round", "children": [_, {"value": {"value": 0}}]}:
            return True
        case {"type": "OPERATOR_COALESCE", "children": parts} | {
            "name": "+" | "-" | "*" | "greatest" | "least",
            "children": parts,
        }:
            return all(map(_is_whole, parts))
    return bool(_INTEGER.fullmatch(_type_of(value)))
