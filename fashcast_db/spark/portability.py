"""Finds what Spark would refuse in a query, or work out otherwise. DuckDB's own parser and binder read it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from fashcast_db.quoting import literal

Node = dict[str, Any]

# By the names that DuckDB's parser gives them. The tests run each on both engines, and no other is let through.
_PORTABLE = """
    + - * / // % || ~~ !~~ ~~* !~~*
    abs sign floor ceil round sqrt exp ln log2 log10 pow power pi sin cos acos lgamma isfinite greatest least nullif
    year quarter month day dayofyear weekofyear last_day make_date date_diff date_trunc strftime
    length lower upper trim substring replace concat concat_ws printf split_part starts_with levenshtein md5
    regexp_matches regexp_extract regexp_replace
    count count_star sum avg min max median mode bool_and bool_or min_by max_by string_agg array_agg
    var_pop var_samp stddev_pop stddev_samp covar_pop corr quantile_cont
    row_number rank dense_rank percent_rank lag lead first_value last_value
    list_value list_sort struct_pack generate_series unnest to_days to_months to_years
"""
PORTABLE = frozenset(_PORTABLE.split())
_WEEKDAY = "{{ weekday_of('date') }}, which is 0 on Monday"
_INSTEAD = {
    **dict.fromkeys(["dayofweek", "isodow", "weekday"], _WEEKDAY),
    **dict.fromkeys(["date_part", "datepart"], f"year(date), month(date), day(date) or {_WEEKDAY}"),
    **dict.fromkeys(["datediff", "date_sub", "age"], "{{ days_between('earlier', 'later') }}"),
    **dict.fromkeys(["hash", "random"], "{{ draw('one_integer', 'another', seed=1) }} or {{ text_hash('text') }}"),
    **dict.fromkeys(["first", "last", "any_value"], "min_by(value, key) or max_by(value, key)"),
    **dict.fromkeys(["arg_max", "argmax"], "max_by(value, key)"),
    **dict.fromkeys(["arg_min", "argmin"], "min_by(value, key)"),
    **dict.fromkeys(["quantile", "quantile_disc"], "percentile_cont(0.9) within group (order by value)"),
    **dict.fromkeys(["**", "^"], "pow(base, exponent)"),
    "log": "log10(value) or ln(value)",
    "range": "generate_series(first, last)",
    "stddev": "stddev_samp(value)",
    "variance": "var_samp(value)",
}
_INTEGER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
_ROUNDING = ("round", "floor", "ceil", "trunc")


def faults_of(connection: DuckDBPyConnection, select: str) -> list[str]:
    """Each with its portable form. Those that depend on types are found only where the query's inputs exist."""
    [(parsed, bound)] = connection.execute(
        f"select json_serialize_sql({literal(select)}), json_serialize_plan({literal(select)}, optimize := false)"
    ).fetchall()
    found = [fault for node in _nodes(json.loads(parsed)) for fault in _as_written(node)]
    found += [fault for node in _nodes(json.loads(bound)) for fault in _as_typed(node)]
    return [f"{what} is not the same on Spark. {fix}." for what, fix in dict.fromkeys(found)]


def _nodes(tree: object) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    is_opaque = isinstance(tree, dict) and (tree.get("type") == "TABLE_FUNCTION" or _is_interval(tree))
    if isinstance(tree, dict | list) and not is_opaque:
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(child)


def _is_interval(node: Node) -> bool:
    return node.get("function_name") in ("to_days", "to_months", "to_years")


def _as_written(node: Node) -> Iterator[tuple[str, str]]:
    match node:
        case {"ref_type": "ASOF"}:
            yield "ASOF JOIN", "Give each row its end with lead(), and join on a range"
        case {"ref_type": "POSITIONAL"}:
            yield "POSITIONAL JOIN", "Join on a key"
        case {"type": "TABLE_FUNCTION", "function": {"function_name": name}} if name != "read_parquet":
            yield f"{name}() in FROM", "Read a model with ref(), or write select unnest(generate_series(first, last))"
        case {"class": "OPERATOR", "type": "ARRAY_EXTRACT" | "ARRAY_SLICE"}:
            yield "A subscript", "Write substring() for text, and unnest() for a list"
        case {"sample": dict()}:
            yield "SAMPLE", f"Filter on {_INSTEAD['hash']}"
        case {"setop_type": "UNION_BY_NAME"}:
            yield "UNION BY NAME", "List the same columns on both sides"
        case {"type": "SELECT_NODE", "qualify": dict(), "select_list": columns} if _has_star(columns):
            yield "SELECT * with QUALIFY", "List the columns"
        case {"type": "DISTINCT_MODIFIER", "distinct_on_targets": [_, *_]}:
            yield "DISTINCT ON", "List the columns, and write qualify row_number() over (...) = 1"
        case {"class": "WINDOW", "filter_expr": dict()}:
            yield "FILTER in a window", "Write sum(case when ... then value end) over (...)"
        case {"class": "WINDOW", "distinct": True}:
            yield "DISTINCT in a window", "Work it out with group by, and join it back"
        case {"class": "WINDOW", "function_name": "median" | "quantile_cont" | "mode" as name}:
            yield f"{name}() over a window", "Work it out with group by, and join it back"
        case {"class": "FUNCTION" | "WINDOW", "function_name": name}:
            yield from _of_call(name, node)


def _of_call(name: str, call: Node) -> Iterator[tuple[str, str]]:
    texts = [argument.get("value", {}).get("value") for argument in call["children"]]  # None unless a constant
    is_ordered = bool(call.get("order_bys", {}).get("orders"))
    match name, texts:
        case _ if name not in PORTABLE:
            fix = (
                f"Write {_INSTEAD[name]}"
                if name in _INSTEAD
                else "Use the functions that the manual's Spark page lists"
            )
            yield f"{name}()", fix
        case "date_diff", [unit, *_] if unit != "day":
            yield (
                f"date_diff('{unit}')",
                "Write {{ days_between('earlier', 'later') }}, or subtract year() * 12 + month()",
            )
        case "date_trunc", [unit, *_] if unit not in ("week", "month", "quarter", "year"):
            yield f"date_trunc('{unit}')", "Write cast(value as date), or {{ period_start('date') }}"
        case "quantile_cont", [_, _]:
            yield "quantile_cont()", f"Write {_INSTEAD['quantile']}"
        case "generate_series", _ if len(texts) != 2:
            yield "generate_series() with a step", "Give it a first and a last integer, or write {{ each_day(...) }}"
        case "regexp_replace", [_, pattern, replacement, *flags] if replacement is None or not (
            flags == ["g"] or (not flags and str(pattern).startswith("^"))
        ):
            yield "regexp_replace() of one match", "Replace all with 'g', or start the pattern with ^"
        case "mode" | "string_agg", _ if not is_ordered:
            yield f"{name}() without an order", f"Write {name}(value order by value)"
        case "array_agg", _ if is_ordered or call.get("filter") or call["distinct"] or call["class"] == "WINDOW":
            yield "array_agg() with a clause", "Select the rows first, and write list_sort(array_agg(value))"
        case "substring", [_, *places] if not all(isinstance(place, int) and place > 0 for place in places):
            yield "substring() at a computed place", "Give it constants from 1 up, or write regexp_extract()"
        case "strftime", [_, form] if not re.fullmatch(r"(%[YmdAaBb]|[-/., ])+", str(form)):
            yield "strftime() in this format", "Use only %Y, %m, %d, %A, %a, %B and %b, between - / . , or spaces"
        case "list_sort", [_, _, *_]:
            yield "list_sort() with an order", "Leave the order out"
        case _ if _is_interval(call) and any(each.get("class") == "COLUMN_REF" for each in _nodes(call["children"])):
            yield "INTERVAL (column)", "Write {{ add_days('date', 'days') }}"


def _as_typed(node: Node) -> Iterator[tuple[str, str]]:
    match node:
        case {"expression_class": "BOUND_CAST", "child": value} if _INTEGER.fullmatch(_type_of(node)):
            if _type_of(value) in ("FLOAT", "DOUBLE", "DECIMAL") and not _is_rounded(value):
                yield "A cast of a fraction to an integer", "Write cast(round(value) as integer), or use floor()"
        case {"expression_class": "BOUND_FUNCTION", "name": "-", "children": [first, second]}:
            if _type_of(first) == _type_of(second) == "DATE":
                yield "A date minus a date", "Write {{ days_between('earlier', 'later') }}"


def _has_star(columns: list[Node]) -> bool:
    return any(column["class"] == "STAR" for column in columns)


def _type_of(value: Node) -> str:
    if "else_expr" in value:
        return _type_of(value["else_expr"])
    constant = value.get("value", {})
    return str((value.get("return_type") or value.get("target_type") or constant.get("type", {})).get("id"))


def _is_rounded(value: Node) -> bool:
    """Whether it is a whole number, whatever its type."""
    match value:
        case {"expression_class": "BOUND_CAST", "child": inner}:
            return _is_rounded(inner)
        case {"case_checks": checks, "else_expr": otherwise}:
            return all(map(_is_rounded, [otherwise, *(check["then_expr"] for check in checks)]))
        case {"value": {"is_null": True}}:
            return True
        case {"name": name, "children": [_]} if name in _ROUNDING:
            return True
        case {"name": "+" | "-" | "*" | "greatest" | "least", "children": parts}:
            return all(map(_is_rounded, parts))
    return bool(_INTEGER.fullmatch(_type_of(value)))
